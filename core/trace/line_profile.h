#pragma once

#include <map>
#include <string>

#include "core/trace/trace.h"

namespace warpslot {

/// What one line of a listing did in a run.
struct LineProfile {
  WorkClass workClass = WorkClass::Control;
  std::string pipe;       ///< the one that it took most often
  double stallShare = 0;  ///< of all cycles in which a warp could not issue, those spent with this line next
  WarpState mainStall = WarpState::Wait;
};

/// By line number.
std::map<int, LineProfile> profileLines(const Trace& trace);

}  // namespace warpslot
