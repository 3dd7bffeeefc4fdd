#include "core/program/memory_pattern.h"

#include <algorithm>

namespace warpslot {
namespace {

/// Whether no two active neighbours, or else no two that are a lane apart, want different elements.
bool pairsAgree(const AccessPattern& pattern, LaneMask lanes) {
  return pattern.stride == 0 || (lanes & lanes >> 1 & 0x5555'5555) == 0 || (lanes & lanes >> 2 & 0x3333'3333) == 0;
}

/// Wide elements are served by half or quarter warps, whose words never share a pass.
BankPlan planInGroups(const AccessPattern& pattern, LaneMask lanes, int groupBytes) {
  const int together = std::min(kWarpSize, groupBytes / pattern.elementBytes);
  BankPlan plan{.passes = 0, .fewestPasses = kWarpSize / together};
  for (int first = 0; first < kWarpSize; first += together) {
    const LaneMask group = lanes & (kAllLanes >> (kWarpSize - together) << first);
    std::array<int, kBanks> wordsInBank{};
    for (const auto& [word, wanting] : blocksOf(pattern, kWordBytes, group)) {
      plan.words.push_back({word, plan.passes + wordsInBank[word % kBanks]++, wanting});
    }
    plan.passes += std::ranges::max(wordsInBank);
  }
  plan.passes = std::max(plan.passes, plan.fewestPasses);
  return plan;
}

/// Latency grows with the passes that have words to give, and by a cycle for each further tag lookup or group of lanes.
MemoryAccess accessOfPlan(const BankPlan& plan, int tagCycles, const MemoryLevels& levels) {
  int lastPass = 0;
  for (const BankPlan::Word& word : plan.words) lastPass = std::max(lastPass, word.pass);
  MemoryAccess access{.passes = std::max(plan.passes, tagCycles)};
  const int steps = levels.passLatency > 0 ? tagCycles - 1 + plan.fewestPasses - 1 : 0;
  access.extraLatency = (lastPass + 1 - access.passes) * levels.passLatency + steps;
  return access;
}

}  // namespace

std::map<std::int64_t, LaneMask> blocksOf(const AccessPattern& pattern, int blockBytes, LaneMask lanes) {
  std::map<std::int64_t, LaneMask> blocks;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    if ((lanes >> lane & 1) == 0) continue;
    const std::int64_t last = (pattern.addressOf(lane) + pattern.elementBytes - 1) / blockBytes;
    for (std::int64_t block = pattern.addressOf(lane) / blockBytes; block <= last; ++block) {
      blocks[block] |= LaneMask{1} << lane;
    }
  }
  return blocks;
}

BankPlan planBanks(const AccessPattern& pattern, LaneMask lanes) {
  return planInGroups(pattern, lanes, kLineBytes * (!pattern.store && pairsAgree(pattern, lanes) ? 2 : 1));
}

int bankPasses(const AccessPattern& pattern, LaneMask lanes) {
  return planBanks(pattern, lanes).passes;
}

int blocksTouched(const AccessPattern& pattern, int blockBytes, LaneMask lanes) {
  return static_cast<int>(blocksOf(pattern, blockBytes, lanes).size());
}

MemoryAccess accessFor(const Kind& kind, const MemorySettings& settings, const MemoryLevels& levels, LaneMask lanes) {
  if (kind.behaviour == Behaviour::SharedMemory) return accessOfPlan(planBanks(settings.shared, lanes), 1, levels);
  if (kind.behaviour != Behaviour::GlobalMemory) return {};
  // L1 keeps its data in the same banks, and must also look up the tag of each line.
  const int lines = std::max(1, blocksTouched(settings.global, kLineBytes, lanes));
  MemoryAccess access = accessOfPlan(planInGroups(settings.global, lanes, kLineBytes),
                                     (lines + levels.linesPerCycle - 1) / levels.linesPerCycle, levels);
  access.sectors = blocksTouched(settings.global, kSectorBytes, lanes);
  access.dramSectors =
      blocksTouched(settings.global, levels.dramFetchBytes, lanes) * levels.dramFetchBytes / kSectorBytes;
  access.l1HitPercent = settings.l1HitPercent;
  access.l2HitPercent = settings.l2HitPercent;
  return access;
}

}  // namespace warpslot
