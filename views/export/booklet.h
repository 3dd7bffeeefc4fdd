#pragma once

#include <QPageLayout>
#include <QPdfWriter>
#include "views/export/page.h"

namespace warpslot {

/// A PDF of A4 sheets, filled from the top with text and figures.
class Booklet {
 public:
  Booklet(QIODevice& device, const std::string& title, QPageLayout::Orientation orientation);

  /// Qt's subset of HTML. It starts a sheet unless it fits on this one with `keepFree` below it.
  void addText(const std::string& html, double keepFree = 0);
  /// As wide as the sheet, or as large as leaves `keepFree` below it. Starts a sheet rather than become tiny.
  void addPage(const Page& page, double keepFree = 0);
  void newSheet();
  double heightOf(const std::string& html) const;

 private:
  void paintFoot();

  QPdfWriter writer_;
  QPainter painter_;
  std::string title_;
  QRectF body_;
  double y_ = 0;
  int sheet_ = 1;
};

}  // namespace warpslot
