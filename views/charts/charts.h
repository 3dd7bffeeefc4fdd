#pragma once

#include "views/figure/figure.h"

namespace warpslot {

// Only this folder includes Qt Charts. These figures must be made and painted on the GUI thread.

/// A curve for each chip over the subject's sweep, with a marker at the current setting and any measured points.
std::unique_ptr<Figure> makeSweepChart(Subject subject);
std::unique_ptr<Figure> makePipeChart(Subject subject);
std::unique_ptr<Figure> makeStateChart(Subject subject);

/// "Instructions per cycle by INT32 share" or, briefly, "IPC by INT32 share".
std::string sweepTitle(const Parameter& parameter, bool brief = false);

}  // namespace warpslot
