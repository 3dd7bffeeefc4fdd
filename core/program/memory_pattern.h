#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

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

/// Passes over the 32 banks: as many as the busiest bank has different words to give.
int bankPasses(const AccessPattern& pattern, LaneMask lanes = kAllLanes);
/// Different aligned blocks of `blockBytes` that the lanes touch.
int blocksTouched(const AccessPattern& pattern, int blockBytes, LaneMask lanes = kAllLanes);

/// What an instruction of this kind asks of memory under these settings.
MemoryAccess accessFor(const Kind& kind, const MemorySettings& settings, LaneMask lanes = kAllLanes);

}  // namespace warpslot
