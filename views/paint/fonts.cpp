#include "views/paint/fonts.h"

#include <QDirIterator>
#include <QFontDatabase>
#include <QFontMetricsF>
#include "views/paint/qt_text.h"

static void registerViewResources() {
  Q_INIT_RESOURCE(views);  // must stand outside any namespace
}

namespace warpslot {
namespace {

QFont unhinted(const QString& family, int pixels) {
  QFont font(family);
  font.setPixelSize(pixels);
  font.setHintingPreference(QFont::PreferNoHinting);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  return font;
}

}  // namespace

void loadFonts() {
  registerViewResources();
  for (QDirIterator files(":/fonts"); files.hasNext();) QFontDatabase::addApplicationFont(files.next());
}

QFont textFont(int pixels, bool bold) {
  QFont font = unhinted("Warpslot Sans", pixels);
  font.setWeight(bold ? QFont::DemiBold : QFont::Normal);
  return font;
}

QFont codeFont(int pixels) {
  return unhinted("Warpslot Mono", pixels);
}

double textWidth(std::string_view text, int pixels, bool bold) {
  return QFontMetricsF(textFont(pixels, bold)).horizontalAdvance(qs(text));
}

double paragraphHeight(std::string_view text, double width, int pixels, bool bold) {
  return QFontMetricsF(textFont(pixels, bold))
      .boundingRect(QRectF(0, 0, width, 0), Qt::TextWordWrap, qs(text))
      .height();
}

}  // namespace warpslot
