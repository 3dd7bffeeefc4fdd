#pragma once

#include <string>
#include <vector>

namespace warpslot {

/// What a GPU measured: totals, never single cycles.
struct Overlay {
  struct Point {
    std::string parameter;  ///< the id of the one that was varied; all others are the scenario's
    double value = 0;
    double cyclesPerIteration = 0;
    double fewest = 0;  ///< the spread
    double most = 0;
    double warpInstructions = 0;  ///< of the workload, in one iteration of all warps
  };

  int choice = 0;       ///< the chip of the scenario that it was taken on
  std::string source;   ///< "Measured on H100", or "Recording of H100, 2026-12-25"
  std::string verdict;  ///< the error in words
  /// Of exactly the scenario's settings. 0 when they have changed since: the finish lines are then stale.
  double cyclesPerIteration = 0;
  std::vector<double> warpFinish;  ///< each warp's cycles for an iteration
  std::vector<Point> points;
};

}  // namespace warpslot
