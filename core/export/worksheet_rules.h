#pragma once

#include <string>
#include <vector>

#include "core/engine/engine.h"
#include "core/export/cycle_range.h"

namespace warpslot {

/// What a student needs to fill in one partition's slot grid.
struct WorksheetRules {
  std::vector<std::string> machine;  ///< a sentence each
  /// As far into the loop as any warp gets: "FFMA (F), needs 1".
  std::vector<std::string> instructions;
  bool wholeLoop = false;
};

WorksheetRules worksheetRules(const Trace& trace, Policy policy, int partition, Cycle lastCycle);

/// A sentence each.
struct WorksheetAnswers {
  std::string emptySlots;
  std::string mainWait;
};

WorksheetAnswers worksheetAnswers(const Trace& trace, int partition, Cycle lastCycle);

}  // namespace warpslot
