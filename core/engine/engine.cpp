#include "core/engine/engine.h"

#include <algorithm>

#include "core/engine/run_plan.h"
#include "core/engine/scheduler.h"

namespace warpslot {
namespace {

/// Partitions take turns at going first, so that none always wins a shared pipe.
template <bool Recording>
void runTogether(std::vector<Scheduler<Recording>>& schedulers, Sm& sm, Cycle end) {
  const std::size_t count = schedulers.size();
  std::size_t first = 0;
  for (Cycle now = 0; now < end;) {
    for (std::size_t i = first; i < first + count; ++i) {
      auto& scheduler = schedulers[i < count ? i : i - count];
      if (scheduler.nextEvent() == now) scheduler.runUntil(sm.plan.lockstep ? now + 1 : end, now + 1);
    }
    if (++first == count) first = 0;
    if (sm.barriers.takeNews()) {
      for (auto& scheduler : schedulers) scheduler.checkBarriers();
    }
    now = kNever;
    for (const auto& scheduler : schedulers) now = std::min(now, scheduler.nextEvent());
  }
}

template <bool Recording>
Totals simulateSm(const Chip& chip, const Program& program, const Plan& plan, Policy policy, int iterations,
                  int stagger, Recorder* recorder, Cycle end) {
  const Architecture& arch = *chip.arch;
  Sm sm{arch, program, plan, policy, iterations, stagger, Pipes(chip, program.compiled), Barriers(program), recorder};
  const int partitions = std::min(arch.scheduling.partitions, program.warps);
  std::vector<Scheduler<Recording>> schedulers;
  schedulers.reserve(partitions);
  for (int partition = 0; partition < partitions; ++partition) schedulers.emplace_back(sm, partition);
  if (plan.couplesPartitions) runTogether(schedulers, sm, end);

  Totals totals{.pipeCycles = std::vector<std::int64_t>(arch.pipes.size()),
                .finishes = std::vector<Cycle>(program.warps)};
  for (int partition = 0; partition < partitions; ++partition) {
    auto& scheduler = schedulers[Recording ? partition : plan.twins[partition]];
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
  return runPlan(chip, program, Plan(*chip.arch, program), policy, iterations, 0);
}

Totals runPlan(const Chip& chip, const Program& program, const Plan& plan, Policy policy, int iterations, int stagger) {
  return simulateSm<false>(chip, program, plan, policy, iterations, stagger, nullptr, kNever);
}

Trace record(const Chip& chip, std::shared_ptr<const Program> program, Policy policy, int iterations, Cycle maxCycles) {
  Trace trace{.chip = chip, .program = std::move(program), .iterations = iterations};
  Recorder recorder(trace, maxCycles);
  const Plan plan(*chip.arch, *trace.program);
  Totals totals = simulateSm<true>(chip, *trace.program, plan, policy, iterations, 0, &recorder, maxCycles);
  recorder.close();
  trace.truncated = totals.cycles >= maxCycles;
  trace.cycles = std::min(totals.cycles, maxCycles);
  trace.finishes = std::move(totals.finishes);
  return trace;
}

}  // namespace warpslot
