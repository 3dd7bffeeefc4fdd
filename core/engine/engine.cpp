#include "core/engine/engine.h"

#include <algorithm>

#include "core/engine/scheduler.h"

namespace warpslot {
namespace {

/// Partitions take turns at going first, so that none always wins a shared pipe.
template <bool Recording>
void runTogether(std::vector<Scheduler<Recording>>& schedulers, Barriers& barriers, Cycle end) {
  const std::size_t count = schedulers.size();
  std::size_t first = 0;
  for (Cycle now = 0; now < end;) {
    for (std::size_t i = first; i < first + count; ++i) {
      auto& scheduler = schedulers[i < count ? i : i - count];
      if (scheduler.nextEvent() == now) scheduler.runUntil(now + 1);
    }
    if (++first == count) first = 0;
    if (barriers.takeNews()) {
      for (auto& scheduler : schedulers) scheduler.checkBarriers();
    }
    now = kNever;
    for (const auto& scheduler : schedulers) now = std::min(now, scheduler.nextEvent());
  }
}

/// The first partition whose warps run what this one's do. If they share nothing, the two do the same in every cycle.
int twinOf(int partition, int partitions, const Plan& plan) {
  const auto routesOf = [&](int first) {
    std::vector<int> routes;
    for (int warp = first; warp < std::ssize(plan.routeOf); warp += partitions) routes.push_back(plan.routeOf[warp]);
    return routes;
  };
  int twin = 0;
  while (routesOf(twin) != routesOf(partition)) ++twin;
  return twin;
}

template <bool Recording>
Totals simulateSm(const Chip& chip, const Program& program, Policy policy, int iterations, Recorder* recorder,
                  Cycle end) {
  const Architecture& arch = *chip.arch;
  const Plan plan(arch, program);
  Sm sm{arch, program, plan, policy, iterations, Pipes(chip, program.compiled), Barriers(program), recorder};
  const int partitions = std::min(arch.scheduling.partitions, program.warps);
  std::vector<Scheduler<Recording>> schedulers;
  schedulers.reserve(partitions);
  for (int partition = 0; partition < partitions; ++partition) schedulers.emplace_back(sm, partition);
  if (plan.couplesPartitions) runTogether(schedulers, sm.barriers, end);

  Totals totals{.pipeCycles = std::vector<std::int64_t>(arch.pipes.size()),
                .finishes = std::vector<Cycle>(program.warps)};
  for (int partition = 0; partition < partitions; ++partition) {
    auto& scheduler = schedulers[Recording || plan.couplesPartitions ? partition : twinOf(partition, partitions, plan)];
    scheduler.runUntil(end);
    scheduler.addTo(totals, partition);
    if (scheduler.nextEvent() != kNever) totals.cycles = end;
  }
  totals.cycles = std::max(totals.cycles, std::ranges::max(totals.finishes));
  totals.l2Cycles = sm.pipes.memory().l2Cycles();
  totals.dramCycles = sm.pipes.memory().dramCycles();
  return totals;
}

}  // namespace

Totals run(const Chip& chip, const Program& program, Policy policy, int iterations) {
  return simulateSm<false>(chip, program, policy, iterations, nullptr, kNever);
}

Trace record(const Chip& chip, std::shared_ptr<const Program> program, Policy policy, int iterations, Cycle maxCycles) {
  Trace trace{.chip = chip, .program = std::move(program), .iterations = iterations};
  Recorder recorder(trace, maxCycles);
  Totals totals = simulateSm<true>(chip, *trace.program, policy, iterations, &recorder, maxCycles);
  recorder.close();
  trace.truncated = totals.cycles >= maxCycles;
  trace.cycles = std::min(totals.cycles, maxCycles);
  trace.finishes = std::move(totals.finishes);
  return trace;
}

}  // namespace warpslot
