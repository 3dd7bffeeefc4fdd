#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/live/timed_kernel.h"

namespace warpslot {

/// Where each lane's pointer chase starts. The lines that the lanes touch are moved together and narrow elements are
/// read as the words that hold them, which keeps every bank, sector and line count and fits any stride into 4 KB.
struct LanePlaces {
  std::array<std::uint32_t, kWarpSize> offsets{};
  int bytes = 0;  ///< whole lines
  int loadBytes = kWordBytes;
};

LanePlaces placeLanes(const AccessPattern& pattern, int narrowestLoad = kWordBytes);

/// The level that serves each of a lap's loads, in the shares that the hit rates ask for, spread over every chain.
std::vector<MemoryLevel> levelsOfLoads(const MemorySettings& memory, int loads, int chains);

/// Gives each seat its addresses, and returns the template's call for each global load of a lap.
/// A load from DRAM moves its chain on by a row; a hit reads the row before again, which points at the same place.
std::vector<std::string> planMemory(const Scenario& scenario, const Chip& chip, int globalLoads, TimedKernel& kernel);

}  // namespace warpslot
