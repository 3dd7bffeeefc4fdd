#pragma once

#include <vector>

#include "core/engine/register_file.h"
#include "core/engine/warp_set.h"
#include "core/program/program.h"

namespace warpslot {

/// The pipes that a warp needs before it may issue, and what it is said to be doing while it lacks them.
struct Gate {
  PipeSet pipes = 0;
  PipeSet closesAt = 0;  ///< all of `pipes` where any will do; 1 where all are needed
  WarpState whileClosed = WarpState::MathPipeThrottle;

  bool isClosed(PipeSet busy) const { return (busy & pipes) >= closesAt; }
  bool operator==(const Gate&) const = default;
};

/// What a warp can be held by once its stall count is over, in the order in which the time is put down to them.
enum Hold : std::uint8_t { kBranchHold, kFetchHold, kLongHold, kShortHold, kInterlockHold, kFixedHold, kHolds };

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
struct Step {
  const Instruction* instruction = nullptr;
  const Operation* operation = nullptr;
  int gate = 0;
  /// The common case: one of one or two pipes of the partition's own, with one interval and no queue.
  bool plain = false;
  std::uint8_t firstPipe = 0;
  std::uint8_t secondPipe = 0;
  int interval = 1;
  int latency = 1;

  int stall = 1;
  int branchDelay = 0;  ///< from its issue until the warp knows where it goes on
  int fetchDelay = 0;   ///< from its issue until the warp has its next instruction
  bool yields = false;
  bool pairs = false;  ///< the next instruction may issue with it
  bool queued = false;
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

  std::vector<Step> steps;
  std::vector<Gate> gates;
  std::vector<int> pipes;          ///< those that the gates name
  std::vector<int> ownFixedPipes;  ///< those of them that stand still with their partition
  bool hasQueues = false;
  bool couplesPartitions = false;  ///< through a shared pipe or a barrier
  int timesPerWarp = kFixedSlots;

  /// Warps that skip the same instructions share a route: the next instruction from each, past the end when it wraps.
  std::vector<std::vector<int>> routes;
  std::vector<int> routeOf;  ///< for each warp; -1 if it runs nothing
};

}  // namespace warpslot
