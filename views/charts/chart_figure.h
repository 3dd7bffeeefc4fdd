#pragma once

#include <QChart>
#include <QValueAxis>
#include "views/figure/figure.h"

namespace warpslot {

/// A figure that Qt Charts draws. It is all backdrop: nothing in it moves with the playhead.
class ChartFigure : public Figure {
 public:
  using Figure::Figure;

  double heightFor(double width) const override { return width * 0.5; }
  Motion motion() const override { return Motion::Still; }
  void paintBackdrop(Canvas& canvas, const QRectF& rect) const override;

 protected:
  /// Adds the series and the axes; their fonts and colours are set afterwards.
  virtual void fill(QChart& chart, const Theme& theme, QSizeF size) const = 0;
  /// Draws on the finished chart, in its coordinates.
  virtual void annotate(Canvas& /*canvas*/, QChart& /*chart*/) const {}

  /// From `low` to at least `high`, with round numbers at about `ticks` places.
  static QValueAxis* valueAxis(const std::string& title, double low, double high, int ticks, bool roundUp);
};

}  // namespace warpslot
