#include "views/export/page.h"

#include "core/base/text.h"
#include "core/scenario/verdict.h"
#include "views/paint/fonts.h"
#include "views/timeline/timeline_figure.h"

namespace warpslot {
namespace {

constexpr double kPageMargin = 28;
constexpr int kTitleSize = 22;
constexpr int kSettingsSize = 14;
constexpr int kFooterSize = 11;

/// Lines of equal scale. Cells stay wide enough for their letters until that would take too many lines.
std::vector<ColumnRange> wrapped(ColumnRange range, double width) {
  constexpr double legibleColumn = 16;
  constexpr double mostLines = 12;
  const double lines = std::clamp(std::ceil(range.count / std::floor((width - 100) / legibleColumn)), 1.0, mostLines);
  const double each = lines == 1 ? range.count : std::ceil(range.count / lines);
  std::vector<ColumnRange> ranges;
  for (int line = 0; line * each < range.count; ++line) ranges.push_back({range.first + line * each, each});
  return ranges;
}

std::string settingsLine(const Figure& figure, const Viewpoint& viewpoint) {
  const Subject& subject = figure.subject();
  std::vector<std::string> chips;
  for (const ChipRun* run : subject.runs()) chips.push_back(run->outcome.chip.title());
  std::string text = fmt::format("{} on {}\n{}", describeWorkload(subject.scenario()), listed(chips),
                                 describeSettings(subject.scenario()));
  if (figure.timeline() == nullptr && figure.motion() != Figure::Motion::Still)
    text += " · cycle " + grouped(viewpoint.cycle);
  if (const std::string note = figure.note(); !note.empty()) text += " · " + note;
  return text;
}

std::string footerLine(const Subject& subject, bool blank) {
  std::string text;
  if (!blank) {
    const Verdict verdict = verdictOf(*subject.analysis);
    text = fmt::format("{} {}. {}\n", verdict.figure, verdict.meaning, verdict.bottlenecks);
    for (const InputError& refusal : subject.analysis->refusals) text += fmt::format("Left out: {}.\n", refusal.what());
    if (subject.overlay && subject.overlay->cyclesPerIteration > 0) {
      text += fmt::format("{}. {}\n", subject.overlay->source, subject.overlay->verdict);
    }
  }
  return text + "Warpslot " WARPSLOT_VERSION ". " + standingOf(subject.runs());
}

}  // namespace

Page::Page(const Figure& figure, PageOptions options)
    : figure_(figure),
      options_(std::move(options)),
      title_(options_.title),
      settings_(settingsLine(figure, options_.viewpoint)),
      footer_(footerLine(figure.subject(), options_.viewpoint.blank)),
      legend_(figure.legend(*options_.theme)) {
  if (const std::string& own = figure.subject().scenario().title; title_.empty()) {
    title_ = own.empty() ? figure.title() : own + ": " + figure.title();
  }
  const double width = options_.width - 2 * kPageMargin;
  double y = kPageMargin - 6;
  const auto take = [&](double height, double gap) {
    return QRectF(kPageMargin, std::exchange(y, std::ceil(y + height + gap)), width, height);
  };
  titleRect_ = take(paragraphHeight(title_, width, kTitleSize, true), 4);
  settingsRect_ = take(paragraphHeight(settings_, width, kSettingsSize), 14);
  const ColumnRange columns = options_.viewpoint.columns;
  for (const ColumnRange range : figure.timeline() != nullptr ? wrapped(columns, width) : std::vector{columns}) {
    lines_.emplace_back(take(std::max(figure.heightFor(width), figure.leastHeight(width)), 12), range);
  }
  legendRect_ = take(legendHeight(legend_, width), 8);
  footerRect_ = take(paragraphHeight(footer_, width, kFooterSize), kPageMargin - 8);
  size_ = {options_.width, y};
}

void Page::paint(QPainter& painter) const {
  const Theme& theme = *options_.theme;
  LabelCache labels;
  Canvas canvas(painter, theme, {{}, size_}, labels);
  if (!options_.transparent) canvas.box(canvas.visible, theme.card, {}, 0);
  canvas.paragraph(titleRect_, title_, {kTitleSize, true, {}, Qt::AlignLeft});
  canvas.paragraph(settingsRect_, settings_, {kSettingsSize, false, theme.muted, Qt::AlignLeft});
  Viewpoint viewpoint = options_.viewpoint;
  for (const auto& [rect, range] : lines_) {
    viewpoint.columns = range;
    figure_.paintBackdrop(canvas, rect);
    figure_.paint(canvas, rect, viewpoint);
  }
  paintLegend(canvas, legendRect_, legend_);
  canvas.paragraph(footerRect_, footer_, {kFooterSize, false, theme.muted, Qt::AlignLeft});
}

Viewpoint viewpointOf(const Figure& figure, Cycle first, Cycle last) {
  if (figure.timeline() == nullptr) return {.cycle = first};
  const ColumnRange columns{static_cast<double>(first), static_cast<double>(last - first + 1)};
  const bool inCycles = figure.timeline()->unit() == "cycle";
  return {.cycle = inCycles ? last : kMaxTraceCycles, .columns = columns, .playhead = false};
}

Viewpoint usualViewpoint(const Figure& figure, double pageWidth) {
  constexpr Cycle pipesFilled = 21;
  if (figure.timeline() == nullptr) return {.cycle = std::min(pipesFilled, figure.subject().analysis->cycles() - 1)};
  return viewpointOf(figure, 0, static_cast<Cycle>(figure.timeline()->usualColumns(pageWidth - 2 * kPageMargin)) - 1);
}

}  // namespace warpslot
