#include "core/live/stopwatch.h"

#include <algorithm>

#include "core/live/gpu_error.h"

namespace warpslot {
namespace {

constexpr int kRepeats = 7;
constexpr int kWholeGpuRepeats = 3;
constexpr int kLongOverShort = 6;
constexpr double kShortRunCycles = 200'000;
/// Long enough for the events' resolution, and far too short for a desktop's watchdog.
constexpr int kWholeGpuOverOneSm = 3;

double medianOf(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// One launch, as the SM in the middle saw it.
struct Span {
  std::vector<double> finishes;  ///< of each warp, from the first start
  double cycles = 0;
  double seconds = 0;
  int warpsRun = 0;
};

Span spanOf(const Launcher& launch, int laps, bool everySm) {
  constexpr int tries = 4;
  for (int attempt = 0; attempt < tries; ++attempt) {
    const RunClocks run = launch(laps, everySm);
    std::vector<Span> spans;
    for (const std::vector<WarpClocks>& warps : run.sms) {
      const std::int64_t start = std::ranges::min(warps, {}, &WarpClocks::start).start;
      Span& span = spans.emplace_back(Span{.seconds = run.seconds, .warpsRun = run.warpsRun});
      for (const WarpClocks& warp : warps) span.finishes.push_back(static_cast<double>(warp.finish - start));
      span.cycles = std::ranges::max(span.finishes);
    }
    std::ranges::sort(spans, {}, &Span::cycles);
    if (!spans.empty()) return spans[spans.size() / 2];
  }
  gpuFault("the GPU would not put all the blocks on one SM. Close other programs that use it, or ask for fewer warps");
}

void timeWholeGpu(const Launcher& launch, const TimedKernel& kernel, int shortLaps, Timings& timings) {
  std::vector<double> rates;
  std::vector<double> clocks;
  for (int repeat = 0; repeat < kWholeGpuRepeats; ++repeat) {
    const Span first = spanOf(launch, shortLaps, true);
    const Span second = spanOf(launch, shortLaps * kLongOverShort, true);
    const double seconds = second.seconds - first.seconds;
    if (seconds <= 0) continue;
    const double iterations = static_cast<double>(shortLaps) * (kLongOverShort - 1) * kernel.unroll;
    rates.push_back(iterations * second.warpsRun / kernel.warps / seconds);
    clocks.push_back(std::max(second.cycles - first.cycles, 0.0) / seconds / 1e6);
  }
  if (rates.empty()) return;
  timings.gpuIterationsPerSecond = medianOf(rates);
  timings.gpuMegahertz = medianOf(clocks);
}

}  // namespace

Timings timeKernel(const Launcher& launch, const TimedKernel& kernel) {
  const bool everySm = kernel.global.rowsPerLap > 0;
  constexpr int pilotLaps = 4;
  spanOf(launch, pilotLaps, everySm);  // fills the caches
  const double lapCycles = spanOf(launch, pilotLaps, everySm).cycles / pilotLaps;
  const int shortLaps = static_cast<int>(std::clamp(kShortRunCycles / std::max(lapCycles, 1.0), 4.0, 2000.0));
  const double iterations = static_cast<double>(shortLaps) * (kLongOverShort - 1) * kernel.unroll;

  std::vector<double> slopes;
  std::vector<std::vector<double>> warpSlopes;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    const Span first = spanOf(launch, shortLaps, everySm);
    const Span second = spanOf(launch, shortLaps * kLongOverShort, everySm);
    slopes.push_back((second.cycles - first.cycles) / iterations);
    std::vector<double>& finishes = warpSlopes.emplace_back();
    for (int warp = 0; warp < kernel.warps; ++warp) {
      finishes.push_back(std::max(second.finishes[warp] - first.finishes[warp], 0.0) / iterations);
    }
  }
  Timings timings{medianOf(slopes), std::max(std::ranges::min(slopes), 0.0), std::ranges::max(slopes)};
  if (timings.median <= 0) {
    gpuFault("a longer run took no longer. Close other programs that use the GPU, and keep `break` out of a loop body");
  }
  // Warps may finish in another order each time, so their times all come from the median run.
  timings.warpFinish = warpSlopes[std::ranges::find(slopes, timings.median) - slopes.begin()];
  timeWholeGpu(launch, kernel, shortLaps * kWholeGpuOverOneSm, timings);
  return timings;
}

}  // namespace warpslot
