#pragma once

#include "core/scenario/scenario.h"

namespace warpslot {

/// On other chips, with no more warps than they hold.
Scenario withChips(Scenario scenario, std::vector<ChipChoice> chips);
/// An empty listing starts with a few instructions to edit.
Scenario withSource(Scenario scenario, Source source);
/// Running a kernel as editable text. Unless one of its chips runs the kernel's target, it moves to the one that does.
Scenario withKernel(Scenario scenario, const Kernel& kernel);
/// With an edited listing. Choices of a loop or branch that it no longer has are dropped.
Scenario withListingText(Scenario scenario, std::string text);
/// With a forward branch sent the other way.
Scenario withBranchFlipped(Scenario scenario, int instruction);

}  // namespace warpslot
