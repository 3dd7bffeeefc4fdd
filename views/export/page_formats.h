#pragma once

#include <QByteArray>
#include <QImage>
#include "views/export/page.h"

namespace warpslot {

inline constexpr double kLeastScale = 0.1;
inline constexpr double kMaxScale = 16;

/// Refuses a picture too large to hold in memory.
QImage pageImage(const Page& page, double scale);
QByteArray pagePng(const Page& page, double scale);
/// Vectors and real text.
QByteArray pageSvg(const Page& page);
QByteArray pagePdf(const Page& page);

/// To the clipboard, as a picture and as SVG.
void copyPage(const Page& page, double scale);

enum class PageFormat { Png, Svg, Pdf };
/// By the file's suffix; refuses any other.
PageFormat pageFormatOf(const std::filesystem::path& path);
/// Replaces the file whole or not at all.
void savePage(const Page& page, double scale, const std::filesystem::path& path);

}  // namespace warpslot
