#pragma once

#include "core/program/memory_pattern.h"
#include "core/program/program.h"
#include "core/sass/loops.h"

namespace warpslot {

/// One iteration of a kernel as a program. On the kernel's own target its control fields schedule it, as they do on
/// the chip. Anywhere else, or without them, dependencies come from registers and predicates, which is approximate.
Program programOf(const Kernel& kernel, const Path& path, const MemorySettings& memory, const Architecture& arch);

}  // namespace warpslot
