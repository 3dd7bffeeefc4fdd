#include "views/paint/legend.h"

#include "views/paint/fonts.h"

namespace warpslot {
namespace {

constexpr double kLegendLine = 20;
constexpr double kSwatchGap = 6;
constexpr int kLegendText = 12;

double swatchWidth(const LegendItem& item) {
  return item.swatch == LegendItem::Swatch::Line ? 24 : 15;
}

std::vector<QRectF> placeItems(const Legend& legend, double width) {
  constexpr double spacing = 16;
  std::vector<QRectF> places;
  QPointF next;
  for (const LegendItem& item : legend) {
    const double needed = std::min(width, swatchWidth(item) + kSwatchGap + textWidth(item.label, kLegendText));
    if (next.x() > 0 && next.x() + needed > width) next = {0, next.y() + kLegendLine};
    places.emplace_back(next, QSizeF(needed, kLegendLine));
    next.rx() += needed + spacing;
  }
  return places;
}

void paintSwatch(Canvas& canvas, const QRectF& rect, const LegendItem& item) {
  using enum LegendItem::Swatch;
  const double middle = rect.center().y();
  if (item.swatch == Hatched) {
    canvas.hatched(rect);
  } else if (item.swatch == Line) {
    canvas.line({rect.left(), middle}, {rect.right(), middle}, item.colour, 2, item.pen);
  } else if (item.swatch == Dot) {
    canvas.dot(rect.center(), 4, item.colour);
  } else {
    canvas.box(rect, item.colour, {}, 3);
    canvas.text(rect, item.letter, {10, true, textOn(item.colour)});
    if (item.swatch == Conflict) paintConflictMark(canvas, rect);
    if (item.swatch == Reuse) paintReuseMark(canvas, rect);
  }
}

}  // namespace

LegendItem legendFor(WorkClass workClass, const Theme& theme) {
  const WorkClassInfo& info = infoOf(workClass);
  return {.label = std::string(info.label), .colour = theme.of(workClass), .letter = std::string(info.letter)};
}

LegendItem legendFor(WarpState state, const Theme& theme) {
  const WarpStateInfo& info = infoOf(state);
  return {.label = std::string(info.id), .colour = theme.of(state), .letter = std::string(info.letter)};
}

double legendHeight(const Legend& legend, double width) {
  return legend.empty() ? 0 : placeItems(legend, width).back().bottom();
}

void paintLegend(Canvas& canvas, const QRectF& rect, const Legend& legend) {
  const std::vector<QRectF> places = placeItems(legend, rect.width());
  for (std::size_t i = 0; i < legend.size(); ++i) {
    const QRectF place = places[i].translated(rect.topLeft());
    const double width = swatchWidth(legend[i]);
    paintSwatch(canvas, {place.left(), place.center().y() - 7.5, width, 15}, legend[i]);
    canvas.text(place.adjusted(width + kSwatchGap, 0, 1, 0), legend[i].label,
                {kLegendText, false, canvas.theme().muted, Qt::AlignLeft});
  }
}

void paintConflictMark(Canvas& canvas, const QRectF& cell) {
  const double side = std::min({9.0, cell.width() * 0.55, cell.height() * 0.55});
  const auto corner = [&](double size) {
    return QPolygonF({cell.topRight(), cell.topRight() + QPointF(0, size), cell.topRight() - QPointF(size, 0)});
  };
  canvas.polygon(corner(side + 1.5), canvas.theme().card);
  canvas.polygon(corner(side), canvas.theme().playhead);
}

void paintReuseMark(Canvas& canvas, const QRectF& cell) {
  const double radius = std::min(2.4, cell.width() / 5);
  canvas.dot(cell.bottomLeft() + QPointF(radius + 1.5, -radius - 1.5), radius, Qt::white, lightTheme().text);
}

}  // namespace warpslot
