#pragma once

#include <QPainter>
#include <QStaticText>
#include <initializer_list>
#include <map>
#include <unordered_map>
#include "views/paint/theme.h"

namespace warpslot {

struct TextStyle {
  int size = 12;
  bool bold = false;
  QColor colour;  ///< invalid: the theme's
  Qt::AlignmentFlag align = Qt::AlignHCenter;
};

/// Laid-out labels. Whoever paints frame after frame keeps one.
class LabelCache {
 public:
  struct Label {
    QFont font;
    QStaticText text;
    QSizeF size;
  };
  const Label& find(std::string_view text, const TextStyle& style);

 private:
  std::unordered_map<std::string, Label> labels_;
};

class CellRenderer;

/// The one painter behind the screen and every export. It never clips, since SVG would ignore that, and it draws
/// hatching as lines, which scale.
class Canvas {
 public:
  /// Nothing outside `visible` needs to be drawn.
  Canvas(QPainter& painter, const Theme& theme, const QRectF& visible, LabelCache& labels);

  QPainter& painter() { return painter_; }
  const Theme& theme() const { return theme_; }

  /// An invalid colour is left out.
  void box(const QRectF& rect, const QColor& fill, const QColor& border = {}, double radius = 4, double borderWidth = 1,
           Qt::PenStyle borderStyle = Qt::SolidLine);
  /// An empty slot.
  void hatched(const QRectF& rect, double radius = 3);
  void line(QPointF from, QPointF to, const QColor& colour, double width = 1, Qt::PenStyle style = Qt::SolidLine);
  void polyline(const QPolygonF& points, const QColor& colour, double width = 1);
  void polygon(const QPolygonF& points, const QColor& fill);
  void dot(QPointF centre, double radius, const QColor& fill, const QColor& border = {});

  /// One line, centred vertically, elided if it is too wide.
  void text(const QRectF& rect, std::string_view text, const TextStyle& style = {});
  /// The first wording that fits, or nothing.
  void textThatFits(const QRectF& rect, std::initializer_list<std::string_view> wordings, const TextStyle& style = {});
  /// Wrapped, from the top. See paragraphHeight().
  void paragraph(const QRectF& rect, std::string_view text, const TextStyle& style);
  double widthOf(std::string_view text, const TextStyle& style) { return labels_.find(text, style).size.width(); }

  QRectF visible;
  CellRenderer* cellRenderer = nullptr;  ///< fills the cells of slot views in place of this painter

 private:
  QPainter& painter_;
  const Theme& theme_;
  LabelCache& labels_;
};

}  // namespace warpslot
