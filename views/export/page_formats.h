#pragma once

#include <QBuffer>
#include <QImage>
#include "views/export/page.h"

namespace warpslot {

inline constexpr double kLeastScale = 0.1;
inline constexpr double kMaxScale = 16;
inline constexpr int kDotsPerInch = 96;

QByteArray bytesWritten(const std::function<void(QBuffer&)>& write);

/// Transparent. Refuses a picture too large to hold in memory.
QImage blankImageFor(const Page& page, double scale);
QImage pageImage(const Page& page, double scale);
QByteArray pngOf(const QImage& image);
inline QByteArray pagePng(const Page& page, double scale) {
  return pngOf(pageImage(page, scale));
}
/// Vectors and real text.
QByteArray pageSvg(const Page& page);
QByteArray pagePdf(const Page& page);

/// To the clipboard, as a picture and as SVG.
void copyPage(const Page& page, double scale);

}  // namespace warpslot
