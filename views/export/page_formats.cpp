#include "views/export/page_formats.h"

#include <QBuffer>
#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>
#include <QPdfWriter>
#include <QSvgGenerator>
#include "core/base/files.h"
#include "core/base/text.h"
#include "views/paint/qt_text.h"

namespace warpslot {
namespace {

constexpr int kDotsPerInch = 96;

void paintOn(QPaintDevice& device, const Page& page, double scale = 1) {
  QPainter painter(&device);
  painter.scale(scale, scale);
  page.paint(painter);
}

QByteArray bytesWritten(const std::function<void(QBuffer&)>& write) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  write(buffer);
  return buffer.data();
}

}  // namespace

QImage pageImage(const Page& page, double scale) {
  constexpr double mostPixels = 250e6;
  constexpr double longestSide = 32'000;
  const QSizeF size = page.size() * scale;
  if (size.width() * size.height() > mostPixels || std::max(size.width(), size.height()) > longestSide) {
    refuse("{:.0f} × {:.0f} pixels is too large a picture; lower the scale, choose fewer cycles, or export SVG or PDF",
           size.width(), size.height());
  }
  QImage image(size.toSize(), QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  paintOn(image, page, scale);
  return image;
}

QByteArray pagePng(const Page& page, double scale) {
  return bytesWritten([&](QBuffer& buffer) { pageImage(page, scale).save(&buffer, "PNG"); });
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
  svg.replace("font-family=\"Inter\"", "font-family=\"Inter, Helvetica, Arial, sans-serif\"");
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

PageFormat pageFormatOf(const std::filesystem::path& path) {
  if (!path.has_extension()) refuse("{} needs an ending that names its format: .png, .svg or .pdf", path.string());
  return static_cast<PageFormat>(chooseName("format", path.extension().string().substr(1), {"png", "svg", "pdf"}));
}

void savePage(const Page& page, double scale, const std::filesystem::path& path) {
  const PageFormat format = pageFormatOf(path);
  const QByteArray bytes = format == PageFormat::Png   ? pagePng(page, scale)
                           : format == PageFormat::Svg ? pageSvg(page)
                                                       : pagePdf(page);
  writeAtomically(path, {bytes.constData(), static_cast<std::size_t>(bytes.size())});
}

}  // namespace warpslot
