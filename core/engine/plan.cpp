#include "core/engine/plan.h"

#include <algorithm>
#include <map>

namespace warpslot {
namespace {

/// Nsight Compute calls the end of a taken branch's wait no_instruction.
constexpr int kFetchShareOfBranch = 2;

bool isQueued(const Architecture& arch, const Operation& operation) {
  return arch.pipes[operation.pipes.front()].queue > 0;
}

bool isShared(const Architecture& arch, const Operation& operation) {
  const Behaviour behaviour = operation.kind->behaviour;
  return behaviour == Behaviour::Barrier || behaviour == Behaviour::GlobalMemory ||
         std::ranges::any_of(operation.pipes,
                             [&](int pipe) { return arch.pipes[pipe].shared || arch.pipes[pipe].feeds >= 0; });
}

Gate gateOf(const Architecture& arch, const Operation& operation) {
  Gate gate;
  for (std::size_t i = 0; i < gate.pipes.size(); ++i)
    gate.pipes[i] = operation.pipes[std::min(i, operation.pipes.size() - 1)];
  gate.together = operation.together;
  gate.narrow = !operation.together && operation.pipes.size() <= 2;
  if (isQueued(arch, operation)) {
    const bool global = operation.kind->behaviour == Behaviour::GlobalMemory;
    gate.whileClosed = global ? WarpState::LgThrottle : WarpState::MioThrottle;
  }
  return gate;
}

Hold holdOn(const Architecture& arch, const Operation& producer) {
  if (!isQueued(arch, producer)) return kFixedHold;
  return producer.kind->behaviour == Behaviour::GlobalMemory ? kLongHold : kShortHold;
}

int sourceRegistersOf(const Instruction& instruction) {
  int count = 0;
  for (const RegisterRead& read : instruction.reads) count += read.width;
  return std::max(count, 1);
}

PlannedStep stepOf(const Architecture& arch, const Program& program, const Instruction& instruction) {
  const Operation& operation = program.operationOf(instruction);
  PlannedStep step{.instruction = &instruction, .operation = &operation};
  step.firstPipe = operation.pipes.front();
  step.secondPipe = operation.pipes.back();
  step.interval = arch.intervalOf(operation, step.firstPipe);
  step.latency = operation.latency;
  step.sourceRegisters = sourceRegistersOf(instruction);
  step.queued = isQueued(arch, operation);
  const bool blocksOthers =
      program.compiled && std::ranges::any_of(program.operations, [&](const Operation& other) {
        return std::ranges::find_first_of(operation.dispatch.blocks, other.pipes) != operation.dispatch.blocks.end();
      });
  step.plain = operation.pipes.size() <= 2 && !operation.together && !blocksOthers &&
               std::ranges::all_of(operation.pipes, [&](int pipe) {
                 return !arch.pipes[pipe].shared && arch.pipes[pipe].queue == 0 &&
                        arch.intervalOf(operation, pipe) == step.interval;
               });

  const int turn = std::max(instruction.takenBranch ? arch.timing.takenBranch : 0, operation.dispatch.warpHold);
  step.yields = instruction.yields;
  step.stall = std::max(instruction.stall, instruction.yields && instruction.stall > 0 ? 2 : 1);
  step.branchDelay = turn > kFetchShareOfBranch ? turn - kFetchShareOfBranch : turn;
  step.fetchDelay = instruction.fetchDelay > 0 ? std::max(turn, step.stall) + instruction.fetchDelay : turn;
  step.pairs = arch.scheduling.issueWidth > 1 && instruction.stall == 0 && step.fetchDelay == 0;
  step.needsTurn = step.pairs || isShared(arch, operation);
  step.isBarrier = operation.kind->behaviour == Behaviour::Barrier;
  step.passesBarrier =
      program.compiled && arch.timing.deferredBarriers && !step.queued && operation.kind->id != "control" && turn == 0;
  step.banks = BankUse(instruction, operation, arch.timing, step.queued);
  step.banks.freeze = std::min(step.banks.freeze, step.interval - 1);
  step.usesBanks = !step.banks.empty();
  return step;
}

/// Gives the ring room for a time that is asked for so many iterations later.
void keep(TimeRing& ring, int iterations, Plan& plan) {
  const int size = static_cast<int>(std::bit_ceil(iterations + 1U));
  if (ring.offset != kSpareSlot && ring.mask >= size - 1) return;
  ring = {plan.timesPerWarp, size - 1};
  plan.timesPerWarp += size;
}

void linkWaits(const Architecture& arch, Plan& plan) {
  const auto ringOf = [&](const Dependency& dependency) -> TimeRing& {
    PlannedStep& producer = plan.steps[dependency.producer];
    return dependency.untilRead ? producer.read : producer.result;
  };
  for (const PlannedStep& step : plan.steps) {
    for (const Dependency& dependency : step.instruction->dependencies) {
      keep(ringOf(dependency), dependency.iterationsBack, plan);
    }
  }
  for (PlannedStep& step : plan.steps) {
    for (const Dependency& dependency : step.instruction->dependencies) {
      step.waits.push_back({ringOf(dependency), dependency.iterationsBack, dependency.extraCycles,
                            holdOn(arch, *plan.steps[dependency.producer].operation)});
    }
  }
}

/// A source that is not yet in its bank cannot be read ahead, so each is told where to find its producer's time.
void linkSources(const Timing& timing, Plan& plan) {
  struct Write {
    PlannedStep* step = nullptr;
    Cycle at = 0;  ///< by the stall counts alone
  };
  std::map<int, Write> latest;
  Cycle now = 0;
  for (int lap = 0; lap < 2; ++lap) {
    for (PlannedStep& step : plan.steps) {
      std::array<int, kMaxBanks> forwarded{};
      for (BankUse::Source& source : step.banks.sources) {
        const auto [producer, at] = latest[source.number];
        if (producer == nullptr || producer->queued) continue;
        const int inBank = timing.writeBack + writeDelayOf(*producer->instruction, *producer->operation, source.number,
                                                           timing.registerBanks);
        if (at + inBank + timing.readWindow <= now) continue;
        keep(producer->result, 0, plan);
        source.readyAt = producer->result.offset;
        source.readyExtra = static_cast<std::int16_t>(inBank - producer->latency);
        if (at + inBank >= now && source.ports != 0 && ++forwarded[source.bank] > 1) step.banks.usual = false;
      }
      for (const int number : step.instruction->writes) latest[number] = {&step, now};
      now += step.stall;
    }
  }
}

/// Entry i + 1 is what follows instruction i, and entry 0 is the first. Empty if the warp runs nothing.
std::vector<int> routeFor(const Program& program, int warp) {
  const int length = static_cast<int>(program.instructions.size());
  const auto runs = [&](const Instruction& instruction) { return program.lanesOf(instruction, warp) != 0; };
  const auto first = static_cast<int>(std::ranges::find_if(program.instructions, runs) - program.instructions.begin());
  if (first == length) return {};
  std::vector<int> route(length + 1, length + first);
  for (int i = length - 1; i >= 0; --i) route[i] = runs(program.instructions[i]) ? i : route[i + 1];
  return route;
}

void findRoutes(const Program& program, Plan& plan) {
  std::map<std::vector<bool>, int> known;
  for (int warp = 0; warp < program.warps; ++warp) {
    std::vector<bool> active;
    active.reserve(program.laneGroups.size());
    for (const LaneGroup& group : program.laneGroups) active.push_back(group[warp] != 0);
    const auto [entry, isNew] = known.try_emplace(std::move(active), -1);
    if (auto route = isNew ? routeFor(program, warp) : std::vector<int>(); !route.empty()) {
      entry->second = static_cast<int>(plan.routes.size());
      plan.routes.push_back(std::move(route));
    }
    plan.routeOf.push_back(entry->second);
  }
}

void findRivals(Plan& plan) {
  for (int choosy = 0; choosy < std::ssize(plan.gates); ++choosy) {
    for (int needy = 0; needy < std::ssize(plan.gates); ++needy) {
      const Gate& wide = plan.gates[choosy];
      const Gate& single = plan.gates[needy];
      if (wide.narrow && single.narrow && wide.pipes[0] != wide.pipes[1] && single.pipes[0] == wide.pipes[1] &&
          single.pipes[1] == wide.pipes[1]) {
        plan.rivals.emplace_back(choosy, needy);
      }
    }
  }
}

void findTwins(int partitions, Plan& plan) {
  std::vector<std::vector<int>> routes(partitions);
  for (int warp = 0; warp < std::ssize(plan.routeOf); ++warp) routes[warp % partitions].push_back(plan.routeOf[warp]);
  for (int partition = 0; partition < partitions; ++partition) {
    const auto first = std::ranges::find(routes, routes[partition]) - routes.begin();
    plan.twins.push_back(plan.couplesPartitions ? partition : static_cast<int>(first));
  }
}

}  // namespace

Plan::Plan(const Architecture& arch, const Program& program) {
  std::vector<int> gateOfOperation;
  PipeSet used = 0;
  for (const Operation& operation : program.operations) {
    const Gate gate = gateOf(arch, operation);
    if (std::ranges::count(gates, gate) == 0) gates.push_back(gate);
    gateOfOperation.push_back(static_cast<int>(std::ranges::find(gates, gate) - gates.begin()));
    for (const int pipe : operation.pipes) used |= 1U << pipe;
    hasQueues |= isQueued(arch, operation);
    couplesPartitions |= isShared(arch, operation);
    lockstep |= operation.kind->behaviour == Behaviour::Barrier;
  }
  forEachIn(used, [&](int index) {
    const Pipe& pipe = arch.pipes[index];
    if (!pipe.shared && pipe.queue == 0) ownFixedPipes.push_back(index);
    lockstep |= pipe.shared && pipe.queue == 0;
  });
  steps.reserve(program.instructions.size());
  for (const Instruction& instruction : program.instructions) {
    steps.push_back(stepOf(arch, program, instruction));
    steps.back().gate = gateOfOperation[instruction.operation];
  }
  if (!program.compiled) findRivals(*this);
  linkWaits(arch, *this);
  if (program.compiled && arch.timing.writeBack > 0) linkSources(arch.timing, *this);
  findRoutes(program, *this);
  findTwins(arch.scheduling.partitions, *this);
}

}  // namespace warpslot
