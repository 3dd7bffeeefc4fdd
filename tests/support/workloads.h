#pragma once

#include <functional>
#include <string>

#include "core/scenario/outcome.h"

namespace warpslot::test {

/// With `warps` 0, as many as the chip holds up to 32.
Outcome runMix(const std::string& chip, const std::string& mix, int warps = 0, int ilp = 8);
Scenario listingScenario(const std::string& chip, const std::string& text, int warps = 1);
Outcome runScenario(const Scenario& scenario);
Trace traceOf(const Scenario& scenario, int iterations);

/// Cycles that one partition spends on one warp's iteration.
double cyclesPerWarp(const Outcome& outcome);

/// The message with which `work` is refused; empty if it is not.
std::string refusalOf(const std::function<void()>& work);

}  // namespace warpslot::test
