#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <ctime>
#include <filesystem>

#include "core/base/files.h"
#include "core/scenario/outcome.h"

namespace warpslot {
namespace {

Scenario scenarioOf(std::string_view mix, int warps, int ilp = 4) {
  Scenario scenario;
  scenario.mix = parseMix(mix);
  scenario.warps = warps;
  scenario.ilp = ilp;
  return scenario;
}

void everyCycleOfAMix(benchmark::State& state) {
  constexpr int iterations = 1000;
  const Scenario scenario = scenarioOf("fp32=62,int32=38", 16, 2);
  const Chip chip = findChip("ga10x");
  const Program program = programOf(scenario, chip);
  for ([[maybe_unused]] const auto pass : state) {
    benchmark::DoNotOptimize(run(chip, program, scenario.policy, iterations));
  }
  state.SetItemsProcessed(state.iterations() * iterations * program.warps * program.lengthFor(0));
}
BENCHMARK(everyCycleOfAMix)->Unit(benchmark::kMillisecond);

/// Each loop of tests/silicon once, from its text to its answer.
void steadyStateOfTheTimedLoops(benchmark::State& state) {
  const Chip chip = findChip("gh100");
  double slowest = 0;
  double total = 0;
  int loops = 0;
  for ([[maybe_unused]] const auto pass : state) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(WARPSLOT_TESTS_DIR "/silicon")) {
      if (file.path().extension() != ".sass") continue;
      const std::clock_t start = std::clock();
      Scenario scenario;
      scenario.source = Source::Listing;
      scenario.listing = SassSource(readText(file.path(), kMegabyte));
      scenario.warps = static_cast<int>(state.range());
      benchmark::DoNotOptimize(steadyState(chip, programOf(scenario, chip), scenario.policy));
      const double milliseconds = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
      slowest = std::max(slowest, milliseconds);
      total += milliseconds;
      ++loops;
    }
  }
  state.counters["slowest_ms"] = slowest;
  state.counters["mean_ms"] = total / loops;
}
BENCHMARK(steadyStateOfTheTimedLoops)->Arg(5)->Arg(32)->Iterations(1)->Unit(benchmark::kMillisecond);

/// What the window asks of the engine when a slider moves: three chips, 64 warps, 256 instructions.
void oneSliderMove(benchmark::State& state) {
  const Scenario scenario = scenarioOf("fp32=150,int32=74,sfu=16,shared=16", 64);
  for ([[maybe_unused]] const auto pass : state) {
    for (const char* name : {"gp10x", "ga100", "gh100"}) {
      const Chip chip = findChip(name);
      const auto program = std::make_shared<Program>(programOf(scenario, chip));
      benchmark::DoNotOptimize(steadyState(chip, *program, scenario.policy, kQuickEffort));
      benchmark::DoNotOptimize(record(chip, program, scenario.policy, 2));
    }
  }
}
BENCHMARK(oneSliderMove)->Unit(benchmark::kMillisecond);

/// The fullest trace: 64 warps, and an issue in every slot. The sizes rise, so the process's peak is the latest one's.
void traceOfCycles(benchmark::State& state) {
  const Scenario scenario = scenarioOf("fp32=60,int32=24,shared=16", 64);
  const Chip chip = findChip("gh100");
  const auto program = std::make_shared<Program>(programOf(scenario, chip));
  for ([[maybe_unused]] const auto pass : state) {
    benchmark::DoNotOptimize(record(chip, program, scenario.policy, kMaxIterations, state.range()));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}
BENCHMARK(traceOfCycles)
    ->Arg(1'000'000)
    ->Arg(2'000'000)
    ->Arg(kMaxTraceCycles)
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace warpslot
