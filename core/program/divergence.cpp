#include "core/program/divergence.h"

namespace warpslot {

LaneMask Residents::lanesOf(int warp) const {
  const int left = threads - threadOf(warp, 0);
  return left >= kWarpSize ? kAllLanes : (LaneMask{1} << left) - 1;
}

int Divergence::pathOf(int thread) const {
  if (split == Split::ByRange) return thread < below || thread >= from ? 0 : 1;
  return (split == Split::ByLane ? thread % kWarpSize : thread / kWarpSize) % paths;
}

std::vector<LaneMask> Divergence::masksOf(const Residents& residents, int warp) const {
  std::vector<LaneMask> masks(pathCount());
  for (int lane = 0; lane < kWarpSize; ++lane) {
    masks[pathOf(residents.threadOf(warp, lane))] |= residents.lanesOf(warp) & LaneMask{1} << lane;
  }
  return masks;
}

}  // namespace warpslot
