#pragma once

#include "core/program/program.h"
#include "core/sass/loops.h"

namespace warpslot {

/// Replaces a program's register dependencies by what the chip obeys: the compiler's stall counts, yields and
/// scoreboards, and the pace of instruction fetch. The program has one instruction for each step of the path.
void scheduleByControlFields(const Kernel& kernel, const Path& path, const Architecture& arch, Program& program);

}  // namespace warpslot
