#pragma once

#include <QAbstractScrollArea>
#include "views/figure/figure.h"

namespace warpslot {

/// Shows a figure with its legend: zoom, pan, scroll, and explanations by pointer or keyboard.
class FigureView : public QAbstractScrollArea {
  Q_OBJECT

 public:
  explicit FigureView(QWidget* parent = nullptr);

  /// For a view of slots, before it is shown. See chooseRenderer().
  void useShadersIfChosen();
  /// The zoom is kept while the new figure is of the same kind.
  void setFigure(std::unique_ptr<Figure> figure);
  const Figure* figure() const { return figure_.get(); }
  void setTheme(const Theme& theme);
  /// Draws everything this many times larger, for a projector.
  void setMagnification(double magnification);
  void setLegendShown(bool shown);
  /// Veils the figure with a reason why it is out of date; empty lifts the veil.
  void setMessage(std::string message);
  void setTime(Cycle cycle, double phase);
  void setEmphasis(int line, const Spotlight& spotlight);

  /// With the columns that are in sight.
  Viewpoint viewpoint() const;
  void zoom(double factor);
  void showColumns(ColumnRange columns);
  void showWholeRun();
  /// What is being explained.
  const std::optional<Hit>& hit() const { return hit_; }
  /// Where the figure lies, in the viewport's pixels over the magnification.
  QRectF figureRect() const;

 Q_SIGNALS:
  /// By a click or a key; an empty hit when the choice is let go.
  void chosen(const warpslot::Hit& hit);
  void scrubbed(warpslot::Cycle cycle);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void scrollContentsBy(int dx, int dy) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  const TimelineFigure* timeline() const { return figure_ ? figure_->timeline() : nullptr; }
  QRectF bounds() const;
  double columnAt(double x) const;
  void refit();
  void explain(std::optional<QPointF> point);
  void choose(std::optional<QPointF> point);
  void visitStop(int step);
  void scrubTo(double x);

  std::unique_ptr<Figure> figure_;
  const Theme* theme_ = &lightTheme();
  double magnification_ = 1;
  bool legendShown_ = true;
  Legend legend_;
  double legendRoom_ = 0;
  std::string message_;
  Viewpoint viewpoint_;
  bool zoomed_ = false;
  LabelCache labels_;
  QPixmap backdrop_;

  std::optional<Hit> hit_;
  std::optional<QPointF> pointed_;
  int stop_ = -1;
  enum class Drag { None, Pressed, Panning, Scrubbing } drag_ = Drag::None;
  QPointF dragFrom_;
};

}  // namespace warpslot
