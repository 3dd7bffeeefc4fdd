#pragma once

#include <QByteArray>
#include "views/export/export_request.h"

namespace warpslot {

inline constexpr Cycle kMaxWorksheetCycles = 64;

/// The rules with a blank slot grid, then the filled one on a sheet of its own. Refuses what cannot be done by hand.
QByteArray worksheetPdf(const Scene& scene);

}  // namespace warpslot
