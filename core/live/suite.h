#pragma once

#include <string>
#include <vector>

#include "core/live/timed_kernel.h"

namespace warpslot {

inline constexpr int kMaxTrials = 4000;

/// One thing to measure.
struct Trial {
  Scenario scenario;
  KernelOptions options;
};

/// A trial at every combination of the sweeps' values, such as "warps=4..64:4" and "ilp=1,2,4".
std::vector<Trial> trialsOf(const Trial& start, const std::vector<std::string>& sweeps);

/// The trials of a suite file, each only once.
std::vector<Trial> parseSuite(std::string_view text, const std::string& fileName);
/// A suite of resources/suites by name, or a file.
std::vector<Trial> openSuite(const std::string& nameOrPath);

}  // namespace warpslot
