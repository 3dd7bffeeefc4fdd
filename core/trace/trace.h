#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "core/arch/chip.h"
#include "core/program/program.h"
#include "core/trace/warp_state.h"

namespace warpslot {

using Cycle = std::int64_t;

inline constexpr Cycle kMaxTraceCycles = 4'000'000;

enum class MemoryLevel : std::uint8_t { L1, L2, Dram };

/// One instruction of one warp, issued. Packed: a million cycles hold four million of these.
struct Issue {
  std::uint32_t cycle;
  std::uint16_t instruction;
  std::uint16_t queued;   ///< cycles from issue until it enters its pipe
  std::uint16_t busy;     ///< cycles that it holds the pipe
  std::uint16_t latency;  ///< cycles from issue to its result
  std::uint8_t warp;
  std::uint8_t pipe;
  std::uint8_t bankConflicts : 4;  ///< register reads that had to wait for their bank
  std::uint8_t reuseHits : 4;      ///< a bit for each operand position that the reuse cache served
  MemoryLevel level;

  Cycle start() const { return Cycle{cycle} + queued; }
  Cycle result() const { return Cycle{cycle} + latency; }
};
static_assert(sizeof(Issue) == 16);

/// A stretch of time in which a pipe works on one instruction.
struct Occupation {
  std::uint32_t start;
  std::uint32_t issue : 29;  ///< into the issues of `partition`
  std::uint32_t partition : 3;
};

/// Everything that happened in one run. Immutable once made: every picture is a function of it.
struct Trace {
  Chip chip;
  std::shared_ptr<const Program> program;
  int iterations = 0;
  Cycle cycles = 0;        ///< until the last result
  bool truncated = false;  ///< the run went on past kMaxTraceCycles

  std::vector<std::deque<Issue>> issues;       ///< of each partition, in time order
  std::vector<std::vector<WarpState>> states;  ///< of each warp, for each cycle until its last issue
  /// In time order, for each pipe and partition; a shared pipe has one list. See occupationsOf().
  std::vector<std::vector<std::deque<Occupation>>> occupations;
  std::vector<Cycle> finishes;  ///< each warp's last result

  const Architecture& arch() const { return *chip.arch; }
  int partitions() const { return arch().scheduling.partitions; }
  int partitionOf(int warp) const { return warp % partitions(); }
  const Instruction& instructionOf(const Issue& issue) const { return program->instructions[issue.instruction]; }

  WarpState stateOf(int warp, Cycle cycle) const {
    return cycle < std::ssize(states[warp]) ? states[warp][cycle] : WarpState::Finished;
  }
  /// The position of the first issue at or after `cycle`.
  std::size_t firstIssueFrom(int partition, Cycle cycle) const;
  /// Two where the scheduler dual-issues. A scheduler that takes several cycles to issue gives its issue for each.
  std::vector<const Issue*> issuesAt(int partition, Cycle cycle) const;
  /// The warp's first issue at or after `cycle`, or null.
  const Issue* nextIssueOf(int warp, Cycle cycle) const;

  const std::deque<Occupation>& occupationsOf(int pipe, int partition) const {
    return occupations[pipe][arch().pipes[pipe].shared ? 0 : partition];
  }
  const Issue& issueOf(const Occupation& occupation) const { return issues[occupation.partition][occupation.issue]; }
  Cycle endOf(const Occupation& occupation, int pipe) const;
  /// The position of the first occupation that ends after `cycle`.
  std::size_t firstOccupationAfter(int pipe, int partition, Cycle cycle) const;
  const Occupation* occupationAt(int pipe, int partition, Cycle cycle) const;
};

}  // namespace warpslot
