#pragma once

#include <vector>
#include "views/paint/canvas.h"

namespace warpslot {

struct LegendItem {
  enum class Swatch { Box, Hatched, Line, Dot, Conflict, Reuse };

  std::string label;
  QColor colour;
  Swatch swatch = Swatch::Box;
  std::string letter;
  Qt::PenStyle pen = Qt::SolidLine;

  bool operator==(const LegendItem&) const = default;
};

using Legend = std::vector<LegendItem>;

LegendItem legendFor(WorkClass workClass, const Theme& theme);
LegendItem legendFor(WarpState state, const Theme& theme);
/// Items wrap onto as many lines as they need.
double legendHeight(const Legend& legend, double width);
void paintLegend(Canvas& canvas, const QRectF& rect, const Legend& legend);

/// The corner marks of a cell.
void paintConflictMark(Canvas& canvas, const QRectF& cell);
void paintReuseMark(Canvas& canvas, const QRectF& cell);

}  // namespace warpslot
