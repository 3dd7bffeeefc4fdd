#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/live/recording.h"

namespace warpslot {

/// One warp's two readings of its SM's clock.
struct WarpClocks {
  std::int64_t start = 0;
  std::int64_t finish = 0;
};

struct RunClocks {
  std::vector<std::vector<WarpClocks>> sms;  ///< those on which every warp ran
  int warpsRun = 0;                          ///< on all SMs
  double seconds = 0;                        ///< between two events round the launch
};

/// Runs a loaded kernel's loop `laps` times, on one SM or on all.
using Launcher = std::function<RunClocks(int laps, bool everySm)>;

/// The slope method: a span runs from the first warp's start to the last warp's finish, and the difference between the
/// spans of a long and a short run cancels whatever happens only once. Gives the median and the extremes of seven.
Timings timeKernel(const Launcher& launch, const TimedKernel& kernel);

}  // namespace warpslot
