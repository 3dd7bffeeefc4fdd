#pragma once

#include <array>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "core/arch/architecture.h"

namespace warpslot {

inline constexpr int kMaxBlockThreads = 1024;
inline constexpr int kNoLimit = std::numeric_limits<int>::max();

/// What one block asks of an SM.
struct BlockNeeds {
  int threads = 0;
  int registers = 32;  ///< for each thread
  int sharedBytes = 0;

  int warps() const { return (threads + kWarpSize - 1) / kWarpSize; }
  bool operator==(const BlockNeeds&) const = default;
};

enum class Limiter { Warps, Registers, SharedMemory, Blocks };
inline constexpr std::array kLimiters{Limiter::Warps, Limiter::Registers, Limiter::SharedMemory, Limiter::Blocks};

/// "shared_memory"
std::string_view idOf(Limiter limiter);
/// "shared memory"
std::string_view labelOf(Limiter limiter);

/// One of the SM's four resources, and how far it goes.
struct Allowance {
  int blocks = kNoLimit;
  int perBlock = 0;  ///< after rounding, in the resource's own unit
  int capacity = 0;
  std::string reckoning;  ///< how `blocks` comes about
};

struct Occupancy {
  int blocks = 0;
  int warps = 0;
  double share = 0;  ///< of the SM's warp slots
  std::array<Allowance, kLimiters.size()> allowances;

  const Allowance& of(Limiter limiter) const { return allowances[static_cast<std::size_t>(limiter)]; }
  /// Every resource that allows no more blocks than are resident. Never empty.
  std::vector<Limiter> limiters() const;
  /// "registers", or "warp slots and registers".
  std::string limiterNames() const;
  /// "17 blocks (17 warps, 27% occupancy), limited by shared memory: ..." or "Cannot launch: ..."
  std::string sentence() const;
};

/// As the CUDA Toolkit reckons it, with the largest shared-memory carve-out and the opt-in for large blocks.
Occupancy occupancyOf(const BlockNeeds& needs, const Limits& limits);
/// The most shared memory that one block may ask for.
int blockSharedLimit(const Limits& limits);

}  // namespace warpslot
