#pragma once

#include "core/scenario/analysis.h"

namespace warpslot {

/// The result of an analysis in words.
struct Verdict {
  std::string figure;   ///< "1.47×", or "544"
  std::string meaning;  ///< what that figure is
  std::vector<std::string> details;
  std::string bottlenecks;
};

/// Of an analysis with at least one run.
Verdict verdictOf(const Analysis& analysis);
/// How far the engine can be trusted on these chips.
std::string standingOf(const std::vector<const ChipRun*>& runs);

}  // namespace warpslot
