#include "views/sm/sm_figure.h"

#include "core/base/text.h"
#include "views/sm/sm_painter.h"
#include "views/sm/unit_notes.h"

namespace warpslot {
namespace {

constexpr double kChipHeading = 30;

std::string chipFacts(const Chip& chip) {
  const Architecture& arch = *chip.arch;
  std::string facts = fmt::format("{} math lanes · {} issue slot{} per cycle", arch.mathLanes(),
                                  decimal(arch.issueSlotsPerCycle()), arch.issueSlotsPerCycle() == 1 ? "" : "s");
  if (chip.product.advertisedCores == 0) return facts;
  return fmt::format("{} advertised cores · {}", chip.product.advertisedCores / chip.product.sms, facts);
}

/// One chip's diagram, scaled into its place.
struct Placement {
  const Trace& trace;
  QRectF rect;
  QTransform toFigure;
  SmLayout layout;
};

/// Everything in a diagram that can be pointed at, in the layout's coordinates.
std::vector<std::pair<QRectF, std::function<Hit()>>> partsOf(const Placement& placed, Cycle cycle) {
  const Trace& trace = placed.trace;
  const Architecture& arch = trace.arch();
  std::vector<std::pair<QRectF, std::function<Hit()>>> parts;
  const auto add = [&](const QRectF& rect, auto explain, const Spotlight& spotlight = {}) {
    parts.emplace_back(rect, [=] { return Hit{.explanation = explain(), .spotlight = spotlight}; });
  };
  for (int warp = 0; warp < trace.program->warps; ++warp) {
    add(placed.layout.warps[warp], [&trace, warp, cycle] { return explainWarp(trace, warp, cycle); }, {warp});
  }
  for (const SmLayout::Partition& partition : placed.layout.partitions) {
    add(partition.scheduler, [&arch] { return noteScheduler(arch); });
    for (const QRectF& dispatcher : partition.dispatchers) add(dispatcher, [&arch] { return noteDispatch(arch); });
    add(partition.registers, [&arch] { return noteRegisters(arch); });
  }
  for (const SmLayout::Unit& unit : placed.layout.units) {
    add(unit.rect, [&arch, pipe = unit.pipe] { return notePipe(arch, pipe); }, {.pipe = arch.pipes[unit.pipe].label});
  }
  add(placed.layout.l2, [&trace] { return noteLevel(trace.chip, MemoryLevel::L2); });
  add(placed.layout.dram, [&trace] { return noteLevel(trace.chip, MemoryLevel::Dram); });
  return parts;
}

class SmFigure : public Figure {
 public:
  using Figure::Figure;

  std::string title() const override { return "Streaming multiprocessor"; }
  std::string note() const override { return several() ? "" : chipFacts(subject().runs().front()->outcome.chip); }
  Motion motion() const override { return Motion::Gliding; }
  bool explainsOnHover() const override { return true; }

  double heightFor(double width) const override {
    return (width * 0.42 + (several() ? kChipHeading : 0)) * static_cast<double>(subject().runs().size());
  }

  Legend legend(const Theme& theme) const override {
    Legend items;
    for (const WorkClass workClass : subject().classes())
      items.push_back({std::string(infoOf(workClass).label), theme.of(workClass)});
    for (int i = 0; i < kWarpStates; ++i) {
      const auto occurs = [i](const ChipRun* run) { return run->outcome.summary.warpStates[i] > 0; };
      if (std::ranges::none_of(subject().runs(), occurs)) continue;
      const auto state = static_cast<WarpState>(i);
      LegendItem& item = items.emplace_back(legendFor(state, theme));
      item.label = fmt::format("{} ({})", infoOf(state).word, infoOf(state).id);
    }
    for (const WorkClass workClass : subject().classes()) {
      if (workClass != WorkClass::Shared && workClass != WorkClass::Global) continue;
      items.push_back({std::string(infoOf(workClass).label) + " request: hollow going out, solid coming back",
                       theme.of(workClass), LegendItem::Swatch::Dot});
    }
    return items;
  }

  void paintBackdrop(Canvas& canvas, const QRectF& rect) const override {
    for (const Placement& placed : placeIn(rect)) {
      if (several()) {
        const QRectF heading(rect.left(), placed.rect.top() - kChipHeading + 4, rect.width(), kChipHeading - 4);
        canvas.text(heading, placed.trace.chip.title(), {14, true, {}, Qt::AlignLeft});
        canvas.text(heading, chipFacts(placed.trace.chip), {12, false, canvas.theme().muted, Qt::AlignRight});
      }
      within(canvas, placed, [&] { paintSmParts(canvas, placed.layout, placed.trace); });
    }
  }

  bool hasBackdropOf(const Figure& earlier) const override {
    const auto parts = [](const ChipRun* run) {
      const Trace& trace = *run->trace;
      return std::tuple(trace.chip.arch, trace.chip.product.name, trace.chip.productNamed, trace.program->warps,
                        usesMemory(*trace.program));
    };
    return dynamic_cast<const SmFigure*>(&earlier) != nullptr &&
           std::ranges::equal(subject().runs(), earlier.subject().runs(), {}, parts, parts);
  }

  void paint(Canvas& canvas, const QRectF& rect, const Viewpoint& viewpoint) const override {
    for (const Placement& placed : placeIn(rect)) {
      within(canvas, placed, [&] { paintSmActivity(canvas, placed.layout, placed.trace, viewpoint); });
    }
  }

  std::optional<Hit> hitAt(const QRectF& rect, const Viewpoint& viewpoint, QPointF point) const override {
    for (const Placement& placed : placeIn(rect)) {
      for (const auto& [part, makeHit] : partsOf(placed, viewpoint.cycle)) {
        if (!placed.toFigure.mapRect(part).contains(point)) continue;
        Hit hit = makeHit();
        hit.rect = placed.toFigure.mapRect(part);
        return hit;
      }
    }
    return std::nullopt;
  }

  std::vector<QPointF> stops(const QRectF& rect, const Viewpoint& viewpoint) const override {
    std::vector<QPointF> points;
    for (const Placement& placed : placeIn(rect)) {
      for (const auto& part : partsOf(placed, viewpoint.cycle))
        points.push_back(placed.toFigure.map(part.first.center()));
    }
    return points;
  }

 private:
  bool several() const { return subject().runs().size() > 1; }

  std::vector<Placement> placeIn(const QRectF& rect) const {
    const auto runs = subject().runs();
    const double height = rect.height() / static_cast<double>(runs.size());
    std::vector<Placement> placements;
    double top = rect.top();
    for (const ChipRun* run : runs) {
      const QRectF own = QRectF(rect.left(), top, rect.width(), height).adjusted(0, several() ? kChipHeading : 0, 0, 0);
      const QSizeF least = SmLayout::leastSize(run->trace->arch());
      const double scale = std::max(0.05, std::min(own.width() / least.width(), own.height() / least.height()));
      // In a tall pane it stands in the middle, rather than stretch its units.
      const QSizeF size = (own.size() / scale).expandedTo(least).boundedTo({INFINITY, least.height() * 1.16});
      const double spare = std::max(0.0, own.height() - size.height() * scale);
      placements.push_back({*run->trace, own, QTransform(scale, 0, 0, scale, own.left(), own.top() + spare / 2),
                            SmLayout(run->trace->arch(), run->trace->program->warps, size)});
      top += height;
    }
    return placements;
  }

  static void within(Canvas& canvas, const Placement& placed, const std::function<void()>& draw) {
    canvas.painter().save();
    canvas.painter().setTransform(placed.toFigure, true);
    draw();
    canvas.painter().restore();
  }
};

}  // namespace

std::unique_ptr<Figure> makeSmFigure(Subject subject) {
  return std::make_unique<SmFigure>(std::move(subject));
}

}  // namespace warpslot
