#pragma once

#include "core/arch/architecture.h"
#include "core/program/program.h"

namespace warpslot {

/// The fewest cycles for an iteration of all warps that the issue slots and the pipes allow, worked out without
/// simulating. No schedule beats it.
double throughputBound(const Architecture& arch, const Program& program);

}  // namespace warpslot
