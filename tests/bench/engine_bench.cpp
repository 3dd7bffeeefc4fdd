#include <benchmark/benchmark.h>

#include "core/scenario/outcome.h"

namespace warpslot {
namespace {

void everyCycleOfAMix(benchmark::State& state) {
  constexpr int iterations = 1000;
  const Scenario scenario{.mix = parseMix("fp32=62,int32=38"), .ilp = 2};
  const Chip chip = findChip("ga10x");
  const Program program = programOf(scenario, chip);
  for ([[maybe_unused]] const auto pass : state)
    benchmark::DoNotOptimize(run(chip, program, scenario.policy, iterations));
  state.SetItemsProcessed(state.iterations() * iterations * program.warps * program.lengthFor(0));
}
BENCHMARK(everyCycleOfAMix)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace warpslot
