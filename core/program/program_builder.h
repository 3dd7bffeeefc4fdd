#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/program/program.h"

namespace warpslot {

/// A value that an instruction reads: a register, a predicate, or a link of a mix's chain.
struct Use {
  int value = 0;
  int extraIterations = 0;  ///< further back than the latest write
  bool guard = false;       ///< the predicate that decides whether the instruction runs
};

/// Collects a loop body for one architecture and turns the values that it reads and writes into dependencies.
class ProgramBuilder {
 public:
  explicit ProgramBuilder(const Architecture& arch);

  bool canRun(const Kind& kind) const { return arch_.operationFor(kind).has_value(); }
  /// The chip's recipe for a class. Refuses when the chip cannot run it, and passes on the recipe's note.
  const Recipe& recipeFor(WorkClass workClass);

  void add(Instruction instruction, const Kind& kind, std::vector<Use> uses = {}, std::vector<int> results = {});
  /// A value that no register and no earlier call has.
  int newValue() { return nextValue_++; }
  int addLaneGroup(const LaneGroup& lanes);
  void warn(std::string warning);

  Program finish() &&;

  static constexpr int kFirstNewValue = 1024;

 private:
  void link(int consumer, int producer, int iterationsBack, bool guard);
  void warnOfEstimates();

  const Architecture& arch_;
  Program program_;
  std::vector<std::vector<Use>> uses_;
  std::vector<std::vector<int>> results_;
  int nextValue_ = kFirstNewValue;
};

}  // namespace warpslot
