#pragma once

#include <array>

#include "core/engine/pipes.h"
#include "core/trace/trace.h"

namespace warpslot {

/// Writes what the schedulers do into a trace.
class Recorder {
 public:
  Recorder(Trace& trace, Cycle maxCycles);

  /// The warp leaves its last state at `cycle`.
  void enter(int partition, int member, WarpState state, Cycle cycle);
  void enter(int partition, WarpSet members, WarpState state, Cycle cycle) {
    forEachIn(members & ~in_[partition][static_cast<int>(state)],
              [&](int member) { enter(partition, member, state, cycle); });
  }
  void issued(Issue issue, const Booking& booking, const Operation& operation);
  /// Carries the warps that have not finished on to the end of the trace.
  void close();

 private:
  Trace& trace_;
  Cycle maxCycles_;
  std::array<WarpState, kMaxWarps> current_{};
  std::array<std::array<WarpSet, kWarpStates + 1>, kMaxPartitions> in_{};
};

}  // namespace warpslot
