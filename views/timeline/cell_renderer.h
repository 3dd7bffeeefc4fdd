#pragma once

#include <span>
#include "views/paint/canvas.h"
#include "views/timeline/column_axis.h"
#include "views/timeline/rows.h"

namespace warpslot {

/// One row's cells, ready to be filled.
struct CellRow {
  struct Fill {
    Cycle start = 0;
    Cycle end = 0;
    QColor colour;  ///< invalid: hatched
    Cell::Part part = Cell::Part::Whole;
  };

  QRectF rect;
  Cycle columns = 0;  ///< each of these that no fill covers is drawn as a pale, unfilled cell
  std::vector<Fill> fills;
};

QColor unfilledColour(const Theme& theme);
/// Cells keep this far apart, and have this radius.
double cellGap(const ColumnAxis& axis);
double cellRadius(const ColumnAxis& axis, const QRectF& row);
/// Cut to the row; empty if it lies outside.
QRectF cellRect(const ColumnAxis& axis, const QRectF& row, Cycle start, Cycle end, Cell::Part part = Cell::Part::Whole);

/// Fills the cells of a slot view. Their captions are painted afterwards.
class CellRenderer {
 public:
  virtual ~CellRenderer() = default;
  virtual void fill(Canvas& canvas, const ColumnAxis& axis, std::span<const CellRow> rows) = 0;
};

/// With the canvas's own painter: the default, and what every export uses.
void fillCells(Canvas& canvas, const ColumnAxis& axis, std::span<const CellRow> rows);

}  // namespace warpslot
