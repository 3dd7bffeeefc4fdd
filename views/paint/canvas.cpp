#include "views/paint/canvas.h"

#include "views/paint/fonts.h"
#include "views/paint/qt_text.h"

namespace warpslot {

const LabelCache::Label& LabelCache::find(std::string_view text, const TextStyle& style) {
  std::string key(text);
  key += static_cast<char>(style.size * 2 + (style.bold ? 1 : 0));
  if (const auto known = labels_.find(key); known != labels_.end()) return known->second;
  constexpr std::size_t most = 4000;  // cycle numbers would pile up for ever
  if (labels_.size() >= most) labels_.clear();
  Label label{textFont(style.size, style.bold), QStaticText(qs(text))};
  label.text.setTextFormat(Qt::PlainText);
  const QFontMetricsF metrics(label.font);
  label.size = {metrics.horizontalAdvance(label.text.text()), metrics.height()};
  return labels_.emplace(std::move(key), std::move(label)).first->second;
}

Canvas::Canvas(QPainter& painter, const Theme& theme, const QRectF& visibleRect, LabelCache& labels)
    : visible(visibleRect), painter_(painter), theme_(theme), labels_(labels) {
  painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing | QPainter::LosslessImageRendering);
}

void Canvas::box(const QRectF& rect, const QColor& fill, const QColor& border, double radius, double borderWidth,
                 Qt::PenStyle borderStyle) {
  if (rect.isEmpty()) return;
  painter_.setPen(border.isValid() ? QPen(border, borderWidth, borderStyle) : QPen(Qt::NoPen));
  painter_.setBrush(fill.isValid() ? QBrush(fill) : QBrush());
  const double inset = border.isValid() ? borderWidth / 2 : 0;
  const QRectF inside = rect.adjusted(inset, inset, -inset, -inset);
  radius = std::min({radius, inside.width() / 2, inside.height() / 2});
  if (radius > 0) {
    painter_.drawRoundedRect(inside, radius, radius);
  } else {
    painter_.drawRect(inside);
  }
}

void Canvas::hatched(const QRectF& rect, double radius) {
  constexpr double spacing = 6;
  const QRectF inside = rect.adjusted(1, 1, -1, -1);
  QList<QLineF> strokes;
  for (double reach = spacing * 0.75; reach < inside.width() + inside.height() - 2; reach += spacing) {
    const double down = std::min(reach, inside.height());
    const double across = std::min(reach, inside.width());
    strokes.append(
        {inside.topLeft() + QPointF(reach - down, down), inside.topLeft() + QPointF(across, reach - across)});
  }
  box(rect, {}, theme_.hatch, radius, 0.8);
  painter_.drawLines(strokes);
}

void Canvas::line(QPointF from, QPointF to, const QColor& colour, double width, Qt::PenStyle style) {
  painter_.setPen(QPen(colour, width, style, Qt::FlatCap));
  painter_.drawLine(from, to);
}

void Canvas::polyline(const QPolygonF& points, const QColor& colour, double width) {
  painter_.setPen(QPen(colour, width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin));
  painter_.setBrush(Qt::NoBrush);
  painter_.drawPolyline(points);
}

void Canvas::polygon(const QPolygonF& points, const QColor& fill) {
  painter_.setPen(Qt::NoPen);
  painter_.setBrush(fill);
  painter_.drawPolygon(points);
}

void Canvas::dot(QPointF centre, double radius, const QColor& fill, const QColor& border) {
  painter_.setPen(border.isValid() ? QPen(border, 1) : QPen(Qt::NoPen));
  painter_.setBrush(fill);
  painter_.drawEllipse(centre, radius, radius);
}

void Canvas::text(const QRectF& rect, std::string_view text, const TextStyle& style) {
  if (text.empty()) return;
  const LabelCache::Label* label = &labels_.find(text, style);
  if (label->size.width() > rect.width() + 0.5) {
    const QString elided = QFontMetricsF(label->font).elidedText(label->text.text(), Qt::ElideRight, rect.width());
    label = &labels_.find(elided.toStdString(), style);
  }
  const double spare = rect.width() - label->size.width();
  const double indent = style.align == Qt::AlignLeft ? 0 : style.align == Qt::AlignRight ? spare : spare / 2;
  painter_.setFont(label->font);
  painter_.setPen(style.colour.isValid() ? style.colour : theme_.text);
  painter_.drawStaticText(QPointF(rect.left() + indent, rect.center().y() - label->size.height() / 2), label->text);
}

void Canvas::textThatFits(const QRectF& rect, std::initializer_list<std::string_view> wordings,
                          const TextStyle& style) {
  const auto* fitting =
      std::ranges::find_if(wordings, [&](std::string_view words) { return widthOf(words, style) <= rect.width(); });
  if (fitting != wordings.end()) text(rect, *fitting, style);
}

void Canvas::paragraph(const QRectF& rect, std::string_view text, const TextStyle& style) {
  painter_.setFont(textFont(style.size, style.bold));
  painter_.setPen(style.colour.isValid() ? style.colour : theme_.text);
  painter_.drawText(rect, static_cast<int>(style.align | Qt::AlignTop) | Qt::TextWordWrap | Qt::TextDontClip, qs(text));
}

}  // namespace warpslot
