#pragma once

#include "core/engine/engine.h"
#include "core/engine/plan.h"

namespace warpslot {

/// As run(), but each warp of a partition starts `stagger` cycles after the one before.
Totals runPlan(const Chip& chip, const Program& program, const Plan& plan, Policy policy, int iterations, int stagger);

}  // namespace warpslot
