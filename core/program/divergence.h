#pragma once

#include <vector>

#include "core/program/program.h"

namespace warpslot {

inline constexpr int kMaxPaths = kWarpSize;

/// The blocks on an SM. Their warps are numbered block by block.
struct Residents {
  int blocks = 1;
  int threads = kWarpSize;  ///< in each block
  int partitions = 1;       ///< of the SM

  int warpsPerBlock() const { return (threads + kWarpSize - 1) / kWarpSize; }
  int warps() const { return blocks * warpsPerBlock(); }
  /// The warp, in launch order, that an SM's warp slot holds. Blocks that fill the partitions evenly each start one
  /// partition later than the block before, as measured on an H100, so their first warps do not crowd one scheduler.
  int launchedWarpAt(int slot) const;
  /// threadIdx.x of a lane of a warp in launch order.
  int threadOf(int warp, int lane) const { return warp % warpsPerBlock() * kWarpSize + lane; }
  /// The lanes that hold a thread: all of them, but for a block's last, partial warp.
  LaneMask lanesOf(int slot) const;
};

enum class Split {
  ByLane,  ///< path = lane % paths
  ByWarp,  ///< path = threadIdx.x / 32 % paths
  ByRange  ///< path 0 if threadIdx.x < below || threadIdx.x >= from, else path 1
};

/// A branch round the mix. Path 0 runs the whole mix; a warp runs each path that any of its lanes takes, in turn.
struct Divergence {
  int paths = 1;  ///< a range always has two
  Split split = Split::ByLane;
  int below = 40;
  int from = 104;
  int otherPercent = 100;   ///< the length of every other path, against the mix; 0 is an `if` without `else`
  int rejoinedPercent = 0;  ///< what all lanes run together after the paths, likewise

  int pathCount() const { return split == Split::ByRange ? 2 : paths; }
  int pathOf(int thread) const;
  /// The lanes of the warp in a slot that take each path.
  std::vector<LaneMask> masksOf(const Residents& residents, int slot) const;
  bool operator==(const Divergence&) const = default;
};

}  // namespace warpslot
