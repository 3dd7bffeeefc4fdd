#include "views/export/page_formats.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QPdfWriter>
#include <QSvgGenerator>
#include "views/paint/qt_text.h"

namespace warpslot {
namespace {

void paintOn(QPaintDevice& device, const Page& page, double scale = 1) {
  QPainter painter(&device);
  painter.scale(scale, scale);
  page.paint(painter);
}

}  // namespace

QByteArray bytesWritten(const std::function<void(QBuffer&)>& write) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  write(buffer);
  return buffer.data();
}

QImage blankImageFor(const Page& page, double scale) {
  constexpr double mostPixels = 250e6;
  constexpr double longestSide = 32'000;
  const QSizeF size = page.size() * scale;
  if (size.width() * size.height() > mostPixels || std::max(size.width(), size.height()) > longestSide) {
    refuse("{:.0f} × {:.0f} pixels is too large a picture; lower the scale, choose fewer cycles, or export SVG or PDF",
           size.width(), size.height());
  }
  QImage image(size.toSize(), QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  return image;
}

QImage pageImage(const Page& page, double scale) {
  QImage image = blankImageFor(page, scale);
  paintOn(image, page, scale);
  return image;
}

QByteArray pngOf(const QImage& image) {
  return bytesWritten([&](QBuffer& buffer) { image.save(&buffer, "PNG"); });
}

QByteArray pageSvg(const Page& page) {
  QByteArray svg = bytesWritten([&](QBuffer& buffer) {
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setResolution(kDotsPerInch);
    generator.setSize(page.size().toSize());
    generator.setViewBox(QRectF({}, page.size()));
    generator.setTitle("Warpslot figure");  // not the user's: some versions of Qt write a title unescaped
    generator.setDescription("A simulation of how an SM issues instructions");
    paintOn(generator, page);
  });
  // Whoever opens the file may lack our font, and XML has no way to write a control character.
  svg.replace("font-family=\"Warpslot Sans\"", "font-family=\"Inter, Helvetica, Arial, sans-serif\"");
  svg.removeIf([](char byte) { return byte >= 0 && byte < ' ' && byte != '\n' && byte != '\t'; });
  return svg;
}

QByteArray pagePdf(const Page& page) {
  return bytesWritten([&](QBuffer& buffer) {
    QPdfWriter writer(&buffer);
    writer.setTitle(qs(page.title()));
    writer.setCreator("Warpslot " WARPSLOT_VERSION);
    writer.setResolution(kDotsPerInch);
    writer.setPageSize(QPageSize(page.size() / kDotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    paintOn(writer, page);
  });
}

void copyPage(const Page& page, double scale) {
  auto data = std::make_unique<QMimeData>();
  data->setImageData(pageImage(page, scale));
  data->setData("image/svg+xml", pageSvg(page));
  QGuiApplication::clipboard()->setMimeData(data.release());
}

}  // namespace warpslot
