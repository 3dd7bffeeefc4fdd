#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "core/engine/bank_use.h"
#include "core/engine/warp_set.h"
#include "core/program/program.h"

namespace warpslot {

/// The pipes that a warp needs before it may issue, and what it is said to be doing while it lacks them.
struct Gate {
  std::array<std::uint8_t, 4> pipes{};  ///< the last repeats
  bool together = false;
  bool narrow = true;  ///< either of the first two will do
  WarpState whileClosed = WarpState::MathPipeThrottle;

  Cycle opensAt(const std::array<Cycle, kMaxPipes>& acceptsFrom) const {
    const auto at = [&](int i) { return acceptsFrom[pipes[i]]; };
    if (narrow) [[likely]] {
      return std::min(at(0), at(1));
    }
    return together ? std::max({at(0), at(1), at(2), at(3)}) : std::min({at(0), at(1), at(2), at(3)});
  }
  bool operator==(const Gate&) const = default;
};

/// What a warp can be held by once its stall count is over, in the order in which the time is put down to them.
enum Hold : std::uint8_t { kBranchHold, kFetchHold, kLongHold, kShortHold, kFixedHold, kHolds };

/// Where a warp keeps the times of an instruction's latest runs.
struct TimeRing {
  int offset = kSpareSlot;
  int mask = 0;

  /// An iteration before the first gives an entry that has not been written yet.
  int at(int iteration) const { return offset + (iteration & mask); }
};

struct Wait {
  TimeRing ring;
  int iterationsBack = 0;
  int extraCycles = 0;
  Hold hold = kFixedHold;
};

/// An instruction, with all that the engine would otherwise look up each time that it issues.
struct PlannedStep {
  const Instruction* instruction = nullptr;
  const Operation* operation = nullptr;
  int gate = 0;
  /// The common case: one of one or two pipes of the partition's own, with one interval and no queue.
  bool plain = false;
  std::uint8_t firstPipe = 0;
  std::uint8_t secondPipe = 0;
  int interval = 1;
  int latency = 1;
  int sourceRegisters = 1;

  int stall = 1;
  int branchDelay = 0;  ///< from its issue until the warp knows where it goes on
  int fetchDelay = 0;   ///< from its issue until the warp has its next instruction
  bool yields = false;
  bool pairs = false;  ///< the next instruction may issue with it
  bool queued = false;
  bool needsTurn = false;  ///< it, or one that pairs with it, may use what the partitions share
  bool isBarrier = false;
  bool passesBarrier = false;
  bool usesBanks = false;
  TimeRing result;  ///< one that nothing waits for goes to a spare entry
  TimeRing read;
  std::vector<Wait> waits;
  BankUse banks;
};

/// A program as the engine runs it on one architecture.
struct Plan {
  Plan(const Architecture& arch, const Program& program);

  std::vector<PlannedStep> steps;
  std::vector<Gate> gates;
  /// In a mix, pairs of gates: the second choice of the first is the only choice of the second.
  std::vector<std::pair<int, int>> rivals;
  std::vector<int> ownFixedPipes;  ///< those in use that stand still with their partition
  bool hasQueues = false;
  bool couplesPartitions = false;  ///< through a shared pipe or a barrier
  bool lockstep = false;           ///< one can wake or throttle another's warps, so none may run ahead
  int timesPerWarp = kFixedSlots;

  /// Warps that skip the same instructions share a route: the next instruction from each, past the end when it wraps.
  std::vector<std::vector<int>> routes;
  std::vector<int> routeOf;  ///< for each warp; -1 if it runs nothing
  /// For each partition, the first that does just the same in every cycle: it has the same routes and shares nothing.
  std::vector<int> twins;
};

}  // namespace warpslot
