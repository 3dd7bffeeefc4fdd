#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/program/program.h"

namespace warpslot {

inline constexpr int kBanks = 32;
inline constexpr int kWordBytes = 4;
inline constexpr int kSectorBytes = 32;
inline constexpr int kLineBytes = 128;
inline constexpr int kMaxStride = 4096;

/// Where the lanes of a warp read: lane n takes the element at `offset + n * stride`.
struct AccessPattern {
  int stride = 1;  ///< in elements; 0 is a broadcast
  int elementBytes = kWordBytes;
  int offset = 0;   ///< in elements
  int padding = 0;  ///< elements left unused after each row of 32, as in `tile[32][32 + padding]`
  bool store = false;

  std::int64_t addressOf(int lane) const {
    const std::int64_t element = offset + std::int64_t{lane} * stride;
    return (element + element / kWarpSize * padding) * elementBytes;
  }
  bool operator==(const AccessPattern&) const = default;
};

/// The settings of one load or store of a listing. Its opcode gives the element size.
struct LineSettings {
  int stride = 1;
  int offset = 0;
  int padding = 0;
  int l1HitPercent = 100;
  int l2HitPercent = 0;

  bool operator==(const LineSettings&) const = default;
};

struct MemorySettings {
  AccessPattern shared;
  AccessPattern global;
  int l1HitPercent = 0;
  int l2HitPercent = 0;
  std::map<std::string, LineSettings> lines;  ///< a listing's exceptions, by address or label

  bool operator==(const MemorySettings&) const = default;
};

/// Which words the banks give in which pass. A bank gives one word a pass, to every lane that wants it.
struct BankPlan {
  struct Word {
    std::int64_t index = 0;  ///< its address over 4
    int pass = 0;
    LaneMask lanes = 0;

    int bank() const { return static_cast<int>(index % kBanks); }
  };

  std::vector<Word> words;
  int passes = 1;
  int fewestPasses = 1;  ///< that so much data needs; any more are conflicts
};

BankPlan planBanks(const AccessPattern& pattern, LaneMask lanes = kAllLanes);
int bankPasses(const AccessPattern& pattern, LaneMask lanes = kAllLanes);
/// The aligned blocks of `blockBytes` that the lanes touch, by number, each with its lanes.
std::map<std::int64_t, LaneMask> blocksOf(const AccessPattern& pattern, int blockBytes, LaneMask lanes = kAllLanes);
int blocksTouched(const AccessPattern& pattern, int blockBytes, LaneMask lanes = kAllLanes);

/// What an instruction of this kind asks of memory under these settings.
MemoryAccess accessFor(const Kind& kind, const MemorySettings& settings, const MemoryLevels& levels,
                       LaneMask lanes = kAllLanes);

}  // namespace warpslot
