#include "views/export/booklet.h"

#include <QAbstractTextDocumentLayout>
#include <QTextDocument>
#include "views/export/page_formats.h"
#include "views/paint/fonts.h"
#include "views/paint/qt_text.h"

namespace warpslot {
namespace {

constexpr double kSheetMargin = 52;
constexpr double kPartGap = 10;

std::unique_ptr<QTextDocument> documentOf(const std::string& html, double width) {
  auto document = std::make_unique<QTextDocument>();
  document->setDefaultFont(textFont(13));
  document->setDocumentMargin(0);
  document->setUseDesignMetrics(true);
  document->setDefaultStyleSheet(
      qs(fmt::format("p {{ margin: 0 0 7px 0 }} code {{ font-family: '{}' }} .quiet {{ color: {} }}"
                     ".title {{ font-size: 24px; font-weight: 600 }} .heading {{ font-size: 17px; font-weight: 600 }}"
                     ".small {{ font-size: 11px }}",
                     codeFont(13).family().toStdString(), lightTheme().muted.name().toStdString())));
  document->setHtml(qs(html));
  document->setTextWidth(width);
  return document;
}

}  // namespace

Booklet::Booklet(QIODevice& device, const std::string& title, QPageLayout::Orientation orientation)
    : writer_(&device), title_(title) {
  writer_.setTitle(qs(title));
  writer_.setCreator("Warpslot " WARPSLOT_VERSION);
  writer_.setResolution(kDotsPerInch);
  writer_.setPageLayout({QPageSize(QPageSize::A4), orientation, {}});
  body_ = QRectF(0, 0, writer_.width(), writer_.height()).marginsRemoved(QMarginsF() + kSheetMargin);
  y_ = body_.top();
  painter_.begin(&writer_);
  paintFoot();
}

void Booklet::paintFoot() {
  LabelCache labels;
  const QRectF foot(body_.left(), body_.bottom() + 8, body_.width(), 16);
  Canvas canvas(painter_, lightTheme(), foot, labels);
  canvas.text(foot.adjusted(0, 0, -60, 0), title_, {10, false, lightTheme().muted, Qt::AlignLeft});
  canvas.text(foot, std::to_string(sheet_), {10, false, lightTheme().muted, Qt::AlignRight});
}

void Booklet::newSheet() {
  writer_.newPage();
  ++sheet_;
  y_ = body_.top();
  paintFoot();
}

double Booklet::heightOf(const std::string& html) const {
  return documentOf(html, body_.width())->size().height() + kPartGap;
}

void Booklet::addText(const std::string& html, double keepFree) {
  const auto document = documentOf(html, body_.width());
  const double height = document->size().height();
  if (y_ + height + keepFree > body_.bottom() && y_ > body_.top()) newSheet();
  if (height > body_.height()) document->setPageSize(body_.size());
  const int sheets = height > body_.height() ? document->pageCount() : 1;
  for (int sheet = 0; sheet < sheets; ++sheet) {
    if (sheet > 0) newSheet();
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette.setColor(QPalette::Text, lightTheme().text);  // whatever the window's theme
    context.clip = {QPointF(0, sheet * body_.height()), body_.size()};
    painter_.save();
    painter_.translate(body_.left(), y_ - context.clip.top());
    painter_.setClipRect(context.clip);
    document->documentLayout()->draw(&painter_, context);
    painter_.restore();
  }
  y_ += sheets > 1 ? body_.height() : height + kPartGap;
}

void Booklet::addPage(const Page& page, double keepFree) {
  // A page has margins of its own, which may hang over ours.
  const double widest = body_.width() / (page.size().width() - 2 * kPageMargin);
  const auto fitting = [&](double free) {
    return std::min(widest, (body_.bottom() - y_ - free) / page.size().height());
  };
  constexpr double leastShare = 0.7;
  double scale = fitting(keepFree);
  if (scale < leastShare * widest) scale = fitting(0);
  if (scale < leastShare * widest && y_ > body_.center().y()) {
    newSheet();
    scale = fitting(0);
  }
  painter_.save();
  painter_.translate(body_.center().x() - page.size().width() * scale / 2, y_ - kPartGap);
  painter_.scale(scale, scale);
  page.paint(painter_);
  painter_.restore();
  y_ += page.size().height() * scale - kPartGap;
}

}  // namespace warpslot
