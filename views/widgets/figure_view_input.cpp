#include <QApplication>
#include <QScrollBar>
#include <QtEvents>
#include "views/paint/qt_text.h"
#include "views/timeline/timeline_figure.h"
#include "views/widgets/figure_view.h"

namespace warpslot {

void FigureView::explain(std::optional<QPointF> point) {
  pointed_ = point;
  std::optional<Hit> found = point && figure_ ? figure_->hitAt(figureRect(), viewpoint_, *point) : std::nullopt;
  if (!found && !hit_) return;
  hit_ = std::move(found);
  setAccessibleDescription(hit_ ? qs(hit_->explanation.heading + ". " + hit_->explanation.sentence) : QString());
  viewport()->update();
}

void FigureView::choose(std::optional<QPointF> point) {
  explain(point);
  const Figure* shown = figure_.get();
  Q_EMIT chosen(Hit(hit_.value_or(Hit{})));
  // Whoever listens may have moved the playhead to the cell, which lets go of it.
  if (figure_.get() == shown) explain(point);
}

void FigureView::visitStop(int step) {
  const auto stopsNow = [this] { return figure_ ? figure_->stops(figureRect(), viewpoint_) : std::vector<QPointF>{}; };
  const std::vector<QPointF> points = stopsNow();
  if (points.empty()) return;
  const auto count = static_cast<int>(points.size());
  const int stop = stop_ < 0 ? (step < 0 ? count - 1 : 0) : (stop_ + step + count) % count;
  const double y = points[stop].y();
  const double margin = 2 * TimelineLayout::kAxisHeight;
  const double inSight = std::clamp(y, margin, std::max(margin, bounds().height() - legendRoom_ - margin));
  verticalScrollBar()->setValue(verticalScrollBar()->value() + static_cast<int>(y - inSight));
  stop_ = stop;
  if (step == 0) {
    explain(stopsNow()[stop]);
  } else {
    choose(stopsNow()[stop]);
  }
}

void FigureView::scrubTo(double x) {
  const double column = std::clamp(columnAt(x), viewpoint_.columns.first, viewpoint_.columns.end() - 0.5);
  Q_EMIT scrubbed(static_cast<Cycle>(column) * timeline()->sections().front().cyclesPerColumn);
}

void FigureView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  dragFrom_ = event->position() / magnification_;
  drag_ = timeline() != nullptr && dragFrom_.y() < TimelineLayout::kAxisHeight ? Drag::Scrubbing : Drag::Pressed;
  if (drag_ == Drag::Scrubbing) scrubTo(dragFrom_.x());
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF point = event->position() / magnification_;
  if (drag_ == Drag::None || timeline() == nullptr) {
    if (figure_ && figure_->explainsOnHover()) explain(point);
  } else if (drag_ == Drag::Scrubbing) {
    scrubTo(point.x());
  } else if (drag_ == Drag::Panning || (point - dragFrom_).manhattanLength() >= QApplication::startDragDistance()) {
    drag_ = Drag::Panning;
    showColumns({viewpoint_.columns.first + columnAt(dragFrom_.x()) - columnAt(point.x()), viewpoint_.columns.count});
    dragFrom_ = point;
  }
}

void FigureView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (drag_ == Drag::Pressed) {
    stop_ = -1;
    const bool again = hit_ && hit_->rect.contains(dragFrom_) && !figure_->explainsOnHover();
    choose(again ? std::nullopt : std::optional(dragFrom_));
  }
  drag_ = Drag::None;
}

void FigureView::leaveEvent(QEvent* /*event*/) {
  if (figure_ && figure_->explainsOnHover() && stop_ < 0) explain(std::nullopt);
}

void FigureView::wheelEvent(QWheelEvent* event) {
  const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
  const bool sideways = std::abs(notches.x()) > std::abs(notches.y());
  const bool pans = sideways || event->modifiers().testFlag(Qt::ShiftModifier);
  const bool zooms = event->modifiers().testFlag(Qt::ControlModifier) || verticalScrollBar()->maximum() == 0;
  if (timeline() == nullptr || (!pans && !zooms)) {
    QAbstractScrollArea::wheelEvent(event);
    return;
  }
  const ColumnRange shown = viewpoint_.columns;
  showColumns(pans ? ColumnRange{shown.first - (sideways ? notches.x() : notches.y()) * shown.count / 8, shown.count}
                   : zoomed(shown, std::pow(1.25, notches.y()), columnAt(event->position().x() / magnification_),
                            timeline()->columns()));
}

void FigureView::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key == Qt::Key_Down || key == Qt::Key_Up) {
    visitStop(key == Qt::Key_Down ? 1 : -1);
  } else if (key == Qt::Key_Escape && (hit_ || viewpoint_.line > 0)) {
    stop_ = -1;
    choose(std::nullopt);
  } else if ((key == Qt::Key_Left || key == Qt::Key_Right) && event->modifiers().testFlag(Qt::ControlModifier)) {
    const ColumnRange shown = viewpoint_.columns;
    showColumns({shown.first + std::round(shown.count / 4) * (key == Qt::Key_Left ? -1 : 1), shown.count});
  } else {
    event->ignore();  // the window plays and steps
  }
}

}  // namespace warpslot
