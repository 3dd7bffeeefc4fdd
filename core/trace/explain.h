#pragma once

#include <optional>
#include <string>

#include "core/trace/trace.h"

namespace warpslot {

/// What a cell of a slot view shows, in words.
struct Explanation {
  std::string heading;
  std::string sentence;
  std::optional<int> instruction;  ///< the one that issued or was waited on
};

Explanation explainIssueSlot(const Trace& trace, int partition, Cycle cycle);
Explanation explainPipe(const Trace& trace, int pipe, int partition, Cycle cycle);
Explanation explainWarp(const Trace& trace, int warp, Cycle cycle);

}  // namespace warpslot
