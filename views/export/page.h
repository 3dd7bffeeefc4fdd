#pragma once

#include "views/figure/figure.h"

namespace warpslot {

inline constexpr int kLeastPageWidth = 480;
inline constexpr int kMostPageWidth = 4000;

struct PageOptions {
  double width = 1200;
  const Theme* theme = &lightTheme();
  bool transparent = false;
  /// A slot view shows `viewpoint.columns`, wrapped onto several lines if they are many.
  Viewpoint viewpoint;
  std::string title;  ///< empty: the scenario's, or else the figure's
};

/// A figure that stands alone: with its title, settings, legend, and the standing of its numbers.
class Page {
 public:
  /// `figure` must outlive the page.
  Page(const Figure& figure, PageOptions options);

  QSizeF size() const { return size_; }
  const std::string& title() const { return title_; }
  void paint(QPainter& painter) const;

 private:
  const Figure& figure_;
  PageOptions options_;
  std::string title_;
  std::string settings_;
  std::string footer_;
  Legend legend_;
  QRectF titleRect_;
  QRectF settingsRect_;
  std::vector<std::pair<QRectF, ColumnRange>> lines_;
  QRectF legendRect_;
  QRectF footerRect_;
  QSizeF size_;
};

/// A slot view from column `first` to `last`, filled; any other figure in cycle `first`.
Viewpoint viewpointOf(const Figure& figure, Cycle first, Cycle last);
/// What an export shows unless it is told otherwise: the start of the run, filled.
Viewpoint usualViewpoint(const Figure& figure, double pageWidth);

}  // namespace warpslot
