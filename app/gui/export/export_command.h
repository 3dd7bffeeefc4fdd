#pragma once

#include "app/options/command.h"

namespace warpslot {

/// `warpslot export`, which needs no display.
void addExportCommand(Command& program);

}  // namespace warpslot
