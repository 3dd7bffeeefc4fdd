#include "core/program/memory_pattern.h"

#include <algorithm>
#include <set>

namespace warpslot {
namespace {

std::set<std::int64_t> blocksOf(const AccessPattern& pattern, int blockBytes, LaneMask lanes) {
  std::set<std::int64_t> blocks;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if ((lanes >> lane & 1) == 0) continue;
    const std::int64_t last = (pattern.addressOf(lane) + pattern.elementBytes - 1) / blockBytes;
    for (std::int64_t block = pattern.addressOf(lane) / blockBytes; block <= last; ++block) blocks.insert(block);
  }
  return blocks;
}

}  // namespace

int bankPasses(const AccessPattern& pattern, LaneMask lanes) {
  std::array<int, kBanks> wordsInBank{};
  for (const std::int64_t word : blocksOf(pattern, kWordBytes, lanes)) ++wordsInBank[word % kBanks];
  return std::max(1, std::ranges::max(wordsInBank));
}

int blocksTouched(const AccessPattern& pattern, int blockBytes, LaneMask lanes) {
  return static_cast<int>(blocksOf(pattern, blockBytes, lanes).size());
}

MemoryAccess accessFor(const Kind& kind, const MemorySettings& settings, LaneMask lanes) {
  if (kind.behaviour == Behaviour::SharedMemory) return {.passes = bankPasses(settings.shared, lanes)};
  if (kind.behaviour != Behaviour::GlobalMemory) return {};
  return {.passes = std::max(1, blocksTouched(settings.global, kLineBytes, lanes)),
          .sectors = blocksTouched(settings.global, kSectorBytes, lanes),
          .l1HitPercent = settings.l1HitPercent,
          .l2HitPercent = settings.l2HitPercent};
}

}  // namespace warpslot
