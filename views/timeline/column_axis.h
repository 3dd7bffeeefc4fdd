#pragma once

#include "views/figure/subject.h"

namespace warpslot {

/// Between the columns of a slot view and pixels.
struct ColumnAxis {
  double left = 0;
  double width = 1;
  ColumnRange range;

  double columnWidth() const { return width / range.count; }
  double xOf(double column) const { return left + (column - range.first) * columnWidth(); }
  double columnAt(double x) const { return range.first + (x - left) / columnWidth(); }
  /// Columns from one label to the next, which are at least `pixels` apart.
  Cycle labelStep(double pixels) const;
};

/// Within `total` columns, as far as it fits.
ColumnRange confined(ColumnRange range, Cycle total);
/// `factor` times closer, with `anchor` staying in its place.
ColumnRange zoomed(ColumnRange range, double factor, double anchor, Cycle total);
/// Moved as little as keeps `column` in sight, with some room ahead of it.
ColumnRange following(ColumnRange range, Cycle column, Cycle total);

}  // namespace warpslot
