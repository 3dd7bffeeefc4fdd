#pragma once

#include "views/timeline/rows.h"

namespace warpslot {

// Rows that read a trace, which must outlive them.

Row issueRow(const Trace& trace, int partition);
Row pipeRow(const Trace& trace, int pipe, int partition);
Row warpRow(const Trace& trace, int warp);

}  // namespace warpslot
