#pragma once

#include "core/engine/pipes.h"
#include "core/trace/trace.h"

namespace warpslot {

/// Writes what the simulator does into a trace.
class Recorder {
 public:
  Recorder(Trace& trace, Cycle maxCycles);

  Cycle maxCycles() const { return maxCycles_; }
  /// The warp is in `state` from where its last state ended until `end`.
  void stateUntil(int warp, WarpState state, Cycle end) {
    auto& states = trace_.states[warp];
    if (end > std::ssize(states)) states.resize(std::min(end, maxCycles_), state);
  }
  void issued(Issue issue, const Booking& booking, const Operation& operation);

 private:
  Trace& trace_;
  Cycle maxCycles_;
};

}  // namespace warpslot
