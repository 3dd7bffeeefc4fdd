#include "core/program/program_builder.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace warpslot {

ProgramBuilder::ProgramBuilder(const Architecture& arch) : arch_(arch) {
  program_.laneGroups.emplace_back().fill(kAllLanes);
}

const Recipe& ProgramBuilder::recipeFor(WorkClass workClass) {
  const Recipe& recipe = arch_.recipeFor(workClass);
  const auto runs = [this](const RecipeStep& step) { return canRun(*findOpcode(step.opcode)->kind); };
  if (recipe.steps.empty() || !std::ranges::all_of(recipe.steps, runs) ||
      !std::ranges::all_of(recipe.alternate, runs)) {
    if (workClass == WorkClass::Tensor) refuse("{} cannot run tensor work: this chip has no tensor cores", arch_.name);
    refuse("{} cannot run {} work: it has no unit for it", arch_.name, infoOf(workClass).label);
  }
  if (!recipe.note.empty()) warn(fmt::format("{}: {}", arch_.name, recipe.note));
  return recipe;
}

void ProgramBuilder::add(Instruction instruction, const Kind& kind, std::vector<Use> uses, std::vector<int> results) {
  if (std::ssize(program_.instructions) == kMaxInstructions) {
    refuse("one iteration is longer than the limit of {} instructions", grouped(kMaxInstructions));
  }
  auto operation = std::ranges::find(program_.operations, &kind, &Operation::kind);
  if (operation == program_.operations.end()) {
    operation = program_.operations.insert(operation, arch_.operationFor(kind).value());
  }
  instruction.operation = static_cast<int>(operation - program_.operations.begin());
  program_.instructions.push_back(std::move(instruction));
  uses_.push_back(std::move(uses));
  results_.push_back(std::move(results));
}

int ProgramBuilder::addLaneGroup(const LaneGroup& lanes) {
  program_.laneGroups.push_back(lanes);
  return static_cast<int>(program_.laneGroups.size()) - 1;
}

void ProgramBuilder::warn(std::string warning) {
  if (std::ranges::count(program_.warnings, warning) == 0) program_.warnings.push_back(std::move(warning));
}

Program ProgramBuilder::finish() && {
  const int length = static_cast<int>(program_.instructions.size());
  // A value read before it is written comes from the previous iteration's last write.
  std::vector<int> writer(nextValue_, -1);
  for (int i = 0; i < length; ++i) {
    for (const int value : results_[i]) writer[value] = i;
  }
  for (int i = 0; i < length; ++i) {
    for (const Use& use : uses_[i]) {
      const int producer = writer[use.value];
      if (producer >= 0) link(i, producer, (producer >= i ? 1 : 0) + use.extraIterations, use.guard);
    }
    for (const int value : results_[i]) writer[value] = i;
  }
  warnOfEstimates();
  return std::move(program_);
}

void ProgramBuilder::link(int consumer, int producer, int iterationsBack, bool guard) {
  Instruction& waiting = program_.instructions[consumer];
  const Operation& from = program_.operationOf(program_.instructions[producer]);
  const Operation& to = program_.operationOf(waiting);
  Dependency dependency{producer, iterationsBack};
  // Results are forwarded only within a pipe. An emulated operation or a mix keeps to its own chain, so only
  // listings meet this.
  if (waiting.line > 0 && arch_.pipes[from.pipes.front()].role == PipeRole::Math) {
    const bool samePipe = std::ranges::find_first_of(from.pipes, to.pipes) != from.pipes.end();
    dependency.extraCycles = guard      ? std::max(0, arch_.timing.predicateLatency - from.latency)
                             : samePipe ? 0
                                        : arch_.timing.pipeCrossing;
  }
  if (std::ranges::count(waiting.dependencies, dependency) == 0) waiting.dependencies.push_back(dependency);
}

void ProgramBuilder::warnOfEstimates() {
  if (arch_.editable) return;
  std::vector<std::string> estimated;
  const auto note = [&](const Basis& basis, const std::string& figure) {
    if (basis.standing == Standing::Estimated && std::ranges::count(estimated, figure) == 0)
      estimated.push_back(figure);
  };
  for (const Instruction& instruction : program_.instructions) {
    const Operation& operation = program_.operationOf(instruction);
    if (instruction.takenBranch) note(arch_.timing.basis, "the cost of a taken branch");
    if (instruction.memory.l1HitPercent < 100) {
      note(arch_.memory.basis, "the L2 and DRAM latencies");
      note(arch_.memory.bandwidthBasis, "the L2 bandwidth");
    }
    if (operation.kind->workClass == WorkClass::Control) continue;
    note(operation.basis, fmt::format("the {} latency", split(instruction.opcode, ".").front()));
    for (const int pipe : operation.pipes) note(arch_.pipes[pipe].basis, "the rate of " + arch_.pipes[pipe].label);
  }
  if (!estimated.empty())
    warn(fmt::format("{}: estimated, not measured or documented: {}.", arch_.name, listed(estimated)));
}

}  // namespace warpslot
