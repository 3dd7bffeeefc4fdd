#pragma once

#include "core/live/compilation.h"

namespace warpslot {

/// The scenario as a child process is given it: without what neither compiling nor measuring reads.
std::string scenarioForChild(Scenario scenario);

/// Compiles a scenario's CUDA in the warpslot-cli beside this program, which alone loads NVIDIA's libraries.
Compilation compileInChild(const Scenario& scenario);

}  // namespace warpslot
