#include "app/gui/export/export_command.h"

#include <QApplication>
#include "app/gui/controls/style.h"
#include "app/options/workload_options.h"
#include "core/base/text.h"
#include "views/export/page_formats.h"
#include "views/figure/catalogue.h"
#include "views/paint/qt_text.h"
#include "views/timeline/timeline_figure.h"

namespace warpslot {
namespace {

struct ExportOptions {
  WorkloadOptions workload;
  std::optional<std::string> output;
  std::optional<std::string> view;
  std::optional<std::string> vary;
  std::optional<std::string> cycles;
  std::optional<std::string> partition;
  std::optional<std::string> theme;
  std::optional<std::string> width;
  std::optional<std::string> scale;
  std::optional<std::string> title;
  bool transparent = false;
};

Subject subjectFor(const ExportOptions& options, const FigureKind& kind) {
  const Scenario scenario = options.workload.requiredScenario();
  if (options.vary && !kind.needsSweep) refuse("--vary applies to --view chart");
  Subject subject{std::make_shared<Analysis>(analyse(scenario))};
  if (!subject.analysis->refusals.empty()) throw InputError(subject.analysis->refusals.front());
  for (const std::string& warning : subject.analysis->warnings()) fmt::print(stderr, "warning: {}\n", warning);
  if (options.partition) {
    int most = 1;
    for (const ChipRun* run : subject.runs()) most = std::max(most, run->trace->partitions());
    subject.partition = sameIgnoringCase(*options.partition, "all")
                            ? kEvery
                            : parseBounded(*options.partition, "--partition", 0, most - 1);
  }
  if (!kind.needsSweep) return subject;
  if (!options.vary) return withSweep(subject, sweptParameter(scenario));
  const bool hasValues = options.vary->find('=') != std::string::npos;
  const Sweep sweep = hasValues ? parseSweep(*options.vary) : chartSweep(findParameter(*options.vary), scenario);
  sweep.at(scenario, sweep.values.back());
  return withSweep(subject, sweep);
}

/// "40", "100..160" or "all"
Viewpoint chosenViewpoint(const Figure& figure, const std::string& text) {
  const TimelineFigure* timeline = figure.timeline();
  const auto lastOfRun =
      static_cast<int>(timeline != nullptr ? timeline->columns() : figure.subject().analysis->cycles()) - 1;
  if (sameIgnoringCase(text, "all")) return viewpointOf(figure, 0, lastOfRun);
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos && timeline != nullptr)
    refuse("--cycles reads like 0..99 or 'all' for this view, not '{}'", excerpt(text));
  const int first = parseBounded(text.substr(0, dots), "the first of --cycles", 0, lastOfRun);
  const int last = dots == std::string::npos
                       ? first
                       : parseBounded(text.substr(dots + 2), "the last of --cycles", first, kMaxTraceCycles);
  return viewpointOf(figure, first, std::min(last, lastOfRun));
}

double scaleOf(const ExportOptions& options) {
  const double scale = options.scale ? qs(*options.scale).toDouble() : 2;
  if (scale >= kLeastScale && scale <= kMaxScale) return scale;
  refuse("--scale must be a number from {} to {}, not '{}'", kLeastScale, kMaxScale, excerpt(*options.scale));
}

int runExport(const ExportOptions& options) {
  if (!options.output) refuse("name the file to write with -o FILE");
  pageFormatOf(*options.output);
  const FigureKind& kind = findFigure(options.view.value_or("slots"));
  PageOptions page{.theme = &findTheme(options.theme.value_or("light")),
                   .transparent = options.transparent,
                   .title = options.title.value_or("")};
  if (options.width) page.width = parseBounded(*options.width, "--width", kLeastPageWidth, kMostPageWidth);
  const double scale = scaleOf(options);
  const Subject subject = subjectFor(options, kind);

  qputenv("QT_QPA_PLATFORM", "offscreen");
  const auto application = startApplication();
  const auto figure = kind.make(subject);
  page.viewpoint = options.cycles ? chosenViewpoint(*figure, *options.cycles) : usualViewpoint(*figure, page.width);
  savePage({*figure, page}, scale, *options.output);
  return 0;
}

}  // namespace

void addExportCommand(Command& program) {
  const auto options = std::make_shared<ExportOptions>();
  Command command = program.subcommand("export", "Write a figure to a file, with no display");
  options->workload.addTo(command);
  command.option("-o,--output", "FILE", "Its ending gives the format: .png, .svg or .pdf", options->output);
  command.option("--view", "VIEW", listed(figureIds(), "or"), options->view);
  command.option("--vary", "SETTING", "What the chart sweeps: warps, or warps=1..32", options->vary);
  command.option("--cycles", "FIRST..LAST", "The cycles of a slot view, or 'all'; one cycle for a diagram",
                 options->cycles);
  command.option("--partition", "N", "The partition of a slot view, or 'all'", options->partition);
  command.option("--theme", "NAME", "light or dark", options->theme);
  command.flag("--transparent", "Leave the background out", options->transparent);
  command.option("--width", "PIXELS", "The figure's width before scaling; 1200 by default", options->width);
  command.option("--scale", "FACTOR", "Pixels of a PNG for each of those; 2 by default", options->scale);
  command.option("--title", "TEXT", "In place of the figure's own", options->title);
  command.action([options] { return runExport(*options); });
}

}  // namespace warpslot
