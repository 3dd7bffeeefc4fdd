#include <QBarCategoryAxis>
#include <QBarSet>
#include <QHorizontalBarSeries>
#include "core/base/text.h"
#include "views/charts/chart_figure.h"
#include "views/charts/charts.h"
#include "views/paint/qt_text.h"

namespace warpslot {
namespace {

/// Horizontal bars of percentages, a group for each name and a bar in it for each chip.
class ShareChart : public ChartFigure {
 public:
  using Shares = std::vector<std::pair<std::string, double>>;

  ShareChart(Subject shown, std::string title, std::string measure, Shares (*sharesOf)(const Outcome&))
      : ChartFigure(std::move(shown)), title_(std::move(title)), measure_(std::move(measure)) {
    for (const ChipRun* run : subject().runs()) {
      const Shares shares = sharesOf(run->outcome);
      byChip_.emplace_back(shares.begin(), shares.end());
      for (const auto& [name, share] : shares) {
        if (std::ranges::count(names_, name) == 0) names_.push_back(name);
      }
    }
    std::ranges::reverse(names_);  // categories run upwards
  }

  std::string title() const override { return title_; }
  double leastHeight(double /*width*/) const override {
    return 50 + 11.0 * static_cast<double>(names_.size() * (byChip_.size() + 1));
  }

  Legend legend(const Theme& theme) const override {
    Legend items;
    for (const ChipRun* run : subject().runs())
      items.push_back({run->outcome.chip.shortName(), theme.ofChip(run->choice)});
    return items;
  }

 private:
  static constexpr double kGroupWidth = 0.76;

  void fill(QChart& chart, const Theme& theme, QSizeF size) const override {
    auto* series = new QHorizontalBarSeries;
    series->setBarWidth(kGroupWidth);
    for (std::size_t chip = byChip_.size(); chip-- > 0;) {
      auto* bars = new QBarSet("");
      for (const std::string& name : names_)
        bars->append(byChip_[chip].contains(name) ? 100 * byChip_[chip].at(name) : 0);
      bars->setColor(theme.ofChip(subject().runs()[chip]->choice));
      bars->setBorderColor(theme.card);
      series->append(bars);
    }
    chart.addSeries(series);
    auto* categories = new QBarCategoryAxis;
    for (const std::string& name : names_) categories->append(qs(name).toHtmlEscaped());
    categories->setGridLineVisible(false);
    QValueAxis* across =
        valueAxis(size.width() > 400 ? measure_ : "% of the time", 0, 100, size.width() > 400 ? 10 : 2, false);
    chart.addAxis(categories, Qt::AlignLeft);
    chart.addAxis(across, Qt::AlignBottom);
    series->attachAxis(categories);
    series->attachAxis(across);
  }

  void annotate(Canvas& canvas, QChart& chart) const override {
    const QRectF plot = chart.plotArea();
    const double group = plot.height() / static_cast<double>(names_.size());
    const double height = group * kGroupWidth / static_cast<double>(byChip_.size());
    const int size = std::clamp(static_cast<int>(height), 9, 13);
    for (int name = 0; name < std::ssize(names_); ++name) {
      for (int chip = 0; chip < std::ssize(byChip_); ++chip) {
        if (!byChip_[chip].contains(names_[name])) continue;
        const double share = byChip_[chip].at(names_[name]);
        const double top = plot.bottom() - group * (name + 0.5 + kGroupWidth / 2) + chip * height;
        const double end = plot.left() + share * plot.width();
        const QColor colour = canvas.theme().ofChip(subject().runs()[chip]->choice);
        if (plot.right() - end > 3.2 * size) {
          canvas.text({end + 3, top, 50, height}, percent(share), {size, false, {}, Qt::AlignLeft});
        } else {
          canvas.text({end - 53, top, 50, height}, percent(share), {size, false, textOn(colour), Qt::AlignRight});
        }
      }
    }
  }

  std::string title_;
  std::string measure_;
  std::vector<std::string> names_;
  std::vector<std::map<std::string, double>> byChip_;
};

ShareChart::Shares pipeShares(const Outcome& outcome) {
  const Summary& summary = outcome.summary;
  ShareChart::Shares shares{{"Issue slots", std::min(1.0, summary.issueBusy())}};
  const std::vector<Pipe>& pipes = outcome.chip.arch->pipes;
  for (std::size_t pipe = 0; pipe < pipes.size(); ++pipe) {
    if (pipes[pipe].role == PipeRole::Math || summary.pipeBusy[pipe] > 0)
      shares.emplace_back(pipes[pipe].label, summary.pipeBusy[pipe]);
  }
  if (summary.l2Busy > 0) shares.emplace_back("L2 bandwidth", summary.l2Busy);
  if (summary.dramBusy > 0) shares.emplace_back("DRAM bandwidth", summary.dramBusy);
  return shares;
}

ShareChart::Shares stateShares(const Outcome& outcome) {
  ShareChart::Shares shares;
  for (int state = 0; state < kWarpStates; ++state) {
    const double share = outcome.summary.warpStates[state];
    if (share >= 0.005) shares.emplace_back(infoOf(static_cast<WarpState>(state)).id, share);
  }
  return shares;
}

}  // namespace

std::unique_ptr<Figure> makePipeChart(Subject subject) {
  return std::make_unique<ShareChart>(std::move(subject), "Pipe use", "Busy, % of cycles", pipeShares);
}

std::unique_ptr<Figure> makeStateChart(Subject subject) {
  return std::make_unique<ShareChart>(std::move(subject), "Warp states", "% of warp time", stateShares);
}

}  // namespace warpslot
