#include <QLineSeries>
#include "core/base/text.h"
#include "views/charts/chart_figure.h"
#include "views/charts/charts.h"

namespace warpslot {
namespace {

/// More warps or chains do more work an iteration, so those are judged by rate. The rest make the same work dearer.
bool plotsRate(const Parameter& parameter) {
  using enum ParameterGroup;
  return parameter.group == Parallelism || parameter.group == Derived || parameter.group == Machine;
}

Qt::PenStyle penOfChip(int choice) {
  return choice == 0 ? Qt::SolidLine : choice == 1 ? Qt::DashLine : Qt::DotLine;
}

class SweepChart : public ChartFigure {
 public:
  using ChartFigure::ChartFigure;

  std::string title() const override { return subject().sweep ? sweepTitle(parameter()) : "Sweep"; }

  Legend legend(const Theme& theme) const override {
    Legend items;
    for (const ChipRun* run : subject().runs()) {
      items.push_back({run->outcome.chip.shortName(), theme.ofChip(run->choice), LegendItem::Swatch::Line, "",
                       penOfChip(run->choice)});
    }
    items.push_back({"Current setting", theme.playhead, LegendItem::Swatch::Line});
    if (!measuredPoints().empty())
      items.push_back({subject().overlay->source, theme.measured, LegendItem::Swatch::Dot});
    return items;
  }

  void paintBackdrop(Canvas& canvas, const QRectF& rect) const override {
    if (subject().sweep) {
      ChartFigure::paintBackdrop(canvas, rect);
    } else {
      canvas.text(rect, "Simulating…", {12, false, canvas.theme().muted});
    }
  }

 private:
  const Parameter& parameter() const { return *subject().sweep->parameter; }
  double heightOf(const Summary& summary) const {
    return plotsRate(parameter()) ? summary.ipc : summary.cyclesPerIteration;
  }
  double heightOf(const Overlay::Point& point, double cycles) const {
    return plotsRate(parameter()) ? point.warpInstructions / cycles : cycles;
  }

  std::vector<Overlay::Point> measuredPoints() const {
    if (!subject().overlay || !subject().sweep) return {};
    std::vector<Overlay::Point> points = subject().overlay->points;
    std::erase_if(points, [&](const Overlay::Point& point) { return point.parameter != parameter().id; });
    return points;
  }

  void fill(QChart& chart, const Theme& theme, QSizeF size) const override {
    double highest = 1e-3;
    double furthest = std::max<double>(parameter().low + 1, positionOf(parameter(), subject().scenario()));
    const std::vector<SweepCurve>& curves = subject().sweep->curves;
    for (int choice = 0; choice < std::ssize(curves); ++choice) {
      QList<QPointF> points;
      for (const SweepPoint& point : curves[choice].points) {
        points.append({point.value, heightOf(point.summary)});
        highest = std::max(highest, points.back().y());
        furthest = std::max(furthest, point.value);
      }
      auto* series = new QLineSeries;
      series->replace(points);
      chart.addSeries(series);
      const QColor colour = blend(theme.card, theme.ofChip(choice), subject().sweepStale ? 0.3 : 1);
      series->setPen(QPen(colour, size.width() > 500 ? 3 : 2, penOfChip(choice), Qt::FlatCap, Qt::RoundJoin));
    }
    for (const ChipRun* run : subject().runs()) highest = std::max(highest, heightOf(run->outcome.summary));
    for (const Overlay::Point& point : measuredPoints())
      highest = std::max(highest, heightOf(point, point.cyclesPerIteration));

    const bool roomy = size.height() > 240;
    const char* measure = plotsRate(parameter()) ? (roomy ? "Warp instructions per cycle, whole SM" : "IPC")
                                                 : (roomy ? "Cycles per iteration" : "Cycles");
    QValueAxis* across = valueAxis(parameter().label, parameter().low, furthest,
                                   static_cast<int>(std::clamp(size.width() / 50, 2.0, 10.0)), false);
    across->setTickInterval(std::max(1.0, across->tickInterval()));
    across->setLabelFormat("%.0f");
    across->setGridLineVisible(false);
    QValueAxis* up = valueAxis(measure, 0, highest, size.height() > 130 ? 5 : 2, true);
    chart.addAxis(across, Qt::AlignBottom);
    chart.addAxis(up, Qt::AlignLeft);
    for (QAbstractSeries* series : chart.series()) {
      series->attachAxis(across);
      series->attachAxis(up);
    }
  }

  void annotate(Canvas& canvas, QChart& chart) const override {
    const Theme& theme = canvas.theme();
    const QRectF plot = chart.plotArea();
    const double current = positionOf(parameter(), subject().scenario());
    const double x = chart.mapToPosition({current, 0}).x();
    canvas.line({x, plot.top()}, {x, plot.bottom()}, theme.playhead, 1.2);
    const double radius = plot.width() > 400 ? 5 : 3.2;
    for (const ChipRun* run : subject().runs()) {
      canvas.dot(chart.mapToPosition({current, heightOf(run->outcome.summary)}), radius + 0.6,
                 theme.ofChip(run->choice), theme.card);
    }
    for (const Overlay::Point& point : measuredPoints()) {
      const auto at = [&](double cycles) { return chart.mapToPosition({point.value, heightOf(point, cycles)}); };
      if (at(point.most).x() > plot.right() + 1) continue;
      canvas.line(at(point.fewest), at(point.most), theme.measured, 1.2);
      for (const QPointF end : {at(point.fewest), at(point.most)}) {
        canvas.line(end - QPointF(radius + 1, 0), end + QPointF(radius + 1, 0), theme.measured, 1.2);
      }
      canvas.dot(at(point.cyclesPerIteration), radius - 0.6, theme.measured);
    }
  }
};

}  // namespace

std::string sweepTitle(const Parameter& parameter, bool brief) {
  std::string subject = parameter.label.substr(0, parameter.label.find(','));
  if (subject.size() > 1 && std::islower(subject[1]) != 0)
    subject.front() = static_cast<char>(std::tolower(subject.front()));
  if (brief) return fmt::format("{} by {}", plotsRate(parameter) ? "IPC" : "Cycles", subject);
  return fmt::format("{} by {}", plotsRate(parameter) ? "Instructions per cycle" : "Cycles per iteration", subject);
}

std::unique_ptr<Figure> makeSweepChart(Subject subject) {
  return std::make_unique<SweepChart>(std::move(subject));
}

}  // namespace warpslot
