#include "views/charts/chart_figure.h"

#include <QGraphicsLayout>
#include <QGraphicsScene>
#include "views/paint/fonts.h"
#include "views/paint/qt_text.h"

namespace warpslot {

QValueAxis* ChartFigure::valueAxis(const std::string& title, double low, double high, int ticks, bool roundUp) {
  const double rough = std::max(high - low, 1e-6) / std::max(ticks, 2);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
  auto* axis = new QValueAxis;
  axis->setTitleText(qs(title).toHtmlEscaped());
  // A little headroom keeps a saturated curve from being cut by the frame.
  axis->setRange(low, roundUp ? std::ceil(high / step - 0.02) * step * 1.03 : high);
  axis->setTickType(QValueAxis::TicksDynamic);
  axis->setTickAnchor(0);
  axis->setTickInterval(step);
  axis->setLabelFormat(step >= 1 ? "%.0f" : step >= 0.1 ? "%.1f" : "%.3g");
  return axis;
}

void ChartFigure::paintBackdrop(Canvas& canvas, const QRectF& rect) const {
  const Theme& theme = canvas.theme();
  QGraphicsScene scene;
  auto* chart = new QChart;
  scene.addItem(chart);
  chart->legend()->hide();
  chart->setBackgroundVisible(false);
  chart->setMargins({0, 0, 0, 0});
  chart->layout()->setContentsMargins(0, 0, 0, 0);
  fill(*chart, theme, rect.size());
  const QFont font = textFont(rect.width() > 500 ? 14 : 11);
  for (QAbstractAxis* axis : chart->axes()) {
    axis->setLabelsFont(font);
    axis->setTitleFont(font);
    axis->setLabelsColor(theme.muted);
    axis->setTitleBrush(theme.muted);
    axis->setGridLineColor(theme.inset);
    axis->setLinePenColor(theme.border);
    axis->setTruncateLabels(false);
  }
  const QRectF whole({}, rect.size());
  chart->setMinimumSize(1, 1);
  chart->setGeometry(whole);
  chart->layout()->activate();

  QPainter& painter = canvas.painter();
  painter.save();
  painter.translate(rect.topLeft());
  scene.render(&painter, whole, whole);
  annotate(canvas, *chart);
  painter.restore();
}

}  // namespace warpslot
