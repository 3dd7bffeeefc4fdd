#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/live/kernel_match.h"

namespace warpslot {

/// One class's work on the whole GPU.
struct Throughput {
  WorkClass workClass = WorkClass::Fp32;
  std::string unit;  ///< "FLOP/s"
  double measured = 0;
  double peak = 0;  ///< if the GPU did nothing else
  std::string peakName;

  /// "FP32: 48.9 TFLOP/s, 73% of the data sheet's peak of 66.9 TFLOP/s"
  std::string describe() const;
};

/// A measurement beside the model. Both predictions are cycles for an iteration, like the measurement.
struct Comparison {
  std::optional<double> ideal;     ///< the mix as asked for; a loop body has none
  std::optional<double> compiled;  ///< the SASS that ran; an unverified kernel has none
  std::optional<KernelMatch> match;
  std::vector<Throughput> throughput;
  std::vector<std::string> warnings;
  std::string verdict;  ///< "Verified: ...", "Unverified: ..." or "The kernel does not match the mix: ..."

  bool verified() const { return compiled && (!match || match->matches()); }
};

/// `scenario` has the measurement's settings, and for a loop body says what to assume of its addresses.
Comparison compare(const Measurement& measurement, const Scenario& scenario, const Chip& chip,
                   int effort = kFullEffort);

/// For each measurement, on every core, with the first of `start`'s chips that has the GPU's target or else the
/// built-in one. Where there is none, the verdict says what to do.
std::vector<Comparison> compareAll(const Recording& recording, const Scenario& start = {}, int effort = kFullEffort);
/// Says that a GPU has no architecture file, and how to make one.
std::string unknownGpuAdvice(const GpuInfo& gpu);

/// Absolute errors, as shares of the measurement.
struct Accuracy {
  int count = 0;
  double mean = 0;
  double median = 0;
  double worst = 0;
};

Accuracy accuracyOf(const Recording& recording, const std::vector<Comparison>& comparisons,
                    std::optional<double> Comparison::*prediction);

/// Predicted over measured, less one.
inline double errorOf(double predicted, const Timings& measured) {
  return predicted / measured.median - 1;
}
/// "1.2% below the measurement", or "within 0.1% of the measurement"
std::string errorInWords(double predicted, const Timings& measured);

}  // namespace warpslot
