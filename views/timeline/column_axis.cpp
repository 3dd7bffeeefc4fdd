#include "views/timeline/column_axis.h"

#include <cmath>

namespace warpslot {

Cycle ColumnAxis::labelStep(double pixels) const {
  const double least = pixels / columnWidth();
  if (least <= 4) return least <= 1 ? 1 : least <= 2 ? 2 : 4;
  for (Cycle power = 1;; power *= 10) {
    for (const Cycle step : {5 * power, 10 * power, 20 * power}) {
      if (static_cast<double>(step) >= least) return step;
    }
  }
}

ColumnRange confined(ColumnRange range, Cycle total) {
  range.first = std::clamp(range.first, 0.0, std::max(0.0, static_cast<double>(total) - range.count));
  return range;
}

ColumnRange zoomed(ColumnRange range, double factor, double anchor, Cycle total) {
  constexpr double fewest = 8;
  const double count =
      std::clamp(range.count / factor, fewest, std::max({fewest, range.count, static_cast<double>(total)}));
  return confined({anchor - (anchor - range.first) * count / range.count, count}, total);
}

ColumnRange following(ColumnRange range, Cycle column, Cycle total) {
  const auto at = static_cast<double>(column);
  const double margin = std::floor(range.count / 8);
  range.first = std::clamp(range.first, std::ceil(at + 1 + margin - range.count),
                           std::max(at - margin, std::ceil(at + 1 + margin - range.count)));
  return confined(range, total);
}

}  // namespace warpslot
