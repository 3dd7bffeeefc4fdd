#pragma once

#include "core/trace/explain.h"

namespace warpslot {

// What hovering over a part of the SM says: what it is, its rate, and where the figure comes from.

Explanation notePipe(const Architecture& arch, int pipe);
Explanation noteScheduler(const Architecture& arch);
Explanation noteDispatch(const Architecture& arch);
Explanation noteRegisters(const Architecture& arch);
Explanation noteLevel(const Chip& chip, MemoryLevel level);

}  // namespace warpslot
