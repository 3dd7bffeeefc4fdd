#include "core/arch/architecture.h"

#include <algorithm>
#include <cmath>

namespace warpslot {

std::optional<Operation> Architecture::operationFor(const Kind& kind) const {
  if (const auto own = std::ranges::find(operations, &kind, &Operation::kind); own != operations.end()) return *own;
  for (const std::string& standIn : kind.like) {
    std::optional<Operation> operation = operationFor(*findKind(standIn));
    if (!operation) continue;
    operation->kind = &kind;
    if (kind.work != 1) {
      const double interval = intervalOf(*operation, operation->pipes.front()) * kind.work;
      operation->interval = std::max(1, static_cast<int>(std::lround(interval)));
      operation->basis = {Standing::Estimated, "scaled from " + standIn};
    }
    return operation;
  }
  return std::nullopt;
}

const Recipe& Architecture::recipeFor(WorkClass workClass) const {
  const auto own = recipes.find(workClass);
  return own != recipes.end() ? own->second : defaultRecipe(workClass);
}

int Architecture::intervalOf(const Operation& operation, int pipe) const {
  return operation.interval > 0 ? operation.interval : pipes[pipe].interval;
}

int Architecture::findPipe(std::string_view pipeId) const {
  const auto found = std::ranges::find(pipes, pipeId, &Pipe::id);
  return found == pipes.end() ? -1 : static_cast<int>(found - pipes.begin());
}

int Architecture::mathLanes() const {
  int lanes = 0;
  for (int pipe = 0; pipe < std::ssize(pipes); ++pipe) {
    if (pipes[pipe].role == PipeRole::Math) lanes += pipes[pipe].lanes * instancesOf(pipe);
  }
  return lanes;
}

double Architecture::lanesFor(std::string_view kindId) const {
  const std::optional<Operation> operation = operationFor(*findKind(kindId));
  if (!operation) return 0;
  double lanes = 0;
  for (const int pipe : operation->pipes) {
    lanes += static_cast<double>(kWarpSize) * instancesOf(pipe) / intervalOf(*operation, pipe);
    if (operation->together) break;
  }
  return lanes;
}

double Architecture::issueSlotsPerCycle() const {
  return static_cast<double>(scheduling.partitions) * scheduling.issueWidth / scheduling.issueInterval;
}

}  // namespace warpslot
