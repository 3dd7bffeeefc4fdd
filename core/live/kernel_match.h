#pragma once

#include <string>
#include <vector>

#include "core/live/recording.h"

namespace warpslot {

/// The timed loop of a disassembled template: the one between its two readings of the clock.
/// `alone` leaves out the rest of the kernel.
CompiledLoop timedLoopOf(const Kernel& kernel, int unroll, bool alone);

/// Machine instructions of one class in one iteration, asked for and found.
struct MatchRow {
  WorkClass workClass = WorkClass::Control;
  double requested = 0;
  double compiled = 0;
  std::string opcodes;  ///< "LOP3 36, ISETP 0.33"
};

/// What the compiler made of a mix.
struct KernelMatch {
  std::vector<MatchRow> rows;
  std::vector<std::string> faults;  ///< empty when the kernel matches

  bool matches() const { return faults.empty(); }
};

/// Counts instructions by the class of their opcode, so INT16 and INT64 work appears as the INT32 that it becomes.
/// A kernel matches when nothing is missing and it adds no more than its loop and branches need.
KernelMatch matchOf(const Scenario& scenario, const Chip& chip, const CompiledLoop& loop);

}  // namespace warpslot
