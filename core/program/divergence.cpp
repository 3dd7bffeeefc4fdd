#include "core/program/divergence.h"

namespace warpslot {

int Residents::launchedWarpAt(int slot) const {
  if (warpsPerBlock() % partitions != 0) return slot;
  const int shift = slot / warpsPerBlock() % partitions;
  return slot - slot % partitions + (slot + partitions - shift) % partitions;
}

LaneMask Residents::lanesOf(int slot) const {
  const int left = threads - threadOf(launchedWarpAt(slot), 0);
  return left >= kWarpSize ? kAllLanes : (LaneMask{1} << left) - 1;
}

int Divergence::pathOf(int thread) const {
  if (split == Split::ByRange) return thread < below || thread >= from ? 0 : 1;
  return (split == Split::ByLane ? thread % kWarpSize : thread / kWarpSize) % paths;
}

std::vector<LaneMask> Divergence::masksOf(const Residents& residents, int slot) const {
  std::vector<LaneMask> masks(pathCount());
  for (int lane = 0; lane < kWarpSize; ++lane) {
    masks[pathOf(residents.threadOf(residents.launchedWarpAt(slot), lane))] |= residents.lanesOf(slot) & LaneMask{1}
                                                                                                             << lane;
  }
  return masks;
}

}  // namespace warpslot
