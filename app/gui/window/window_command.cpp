#include "app/gui/window/window_command.h"

#include <QApplication>
#include <QScreen>
#include <QSettings>
#include "app/gui/controls/style.h"
#include "app/gui/listing/listing_tab.h"
#include "app/gui/window/features.h"
#include "app/gui/window/file_actions.h"
#include "app/options/workload_options.h"
#include "core/scenario/editing.h"
#include "core/scenario/presets.h"
#include "views/paint/qt_text.h"

namespace warpslot {
namespace {

struct WindowOptions {
  WorkloadOptions workload;
  std::optional<std::string> file;
  std::optional<std::string> open;
  std::optional<std::string> view;
  std::optional<std::string> theme;
};

/// The file named without a flag goes to the flag for its kind. Other kinds are left for the window to open.
void assignFile(WindowOptions& options) {
  if (!options.file) return;
  WorkloadOptions& workload = options.workload;
  const std::string format = formatOfFile(*options.file);
  std::optional<std::string>& flag = format.empty()                      ? workload.sass
                                     : format == "warpslot-scenario"     ? workload.scenarioFile
                                     : format == "warpslot-architecture" ? workload.arch
                                                                         : options.open;
  if (flag) refuse("{} and {} cannot both be opened", *options.file, *flag);
  flag = options.file;
}

Scenario startingScenario(const WorkloadOptions& workload) {
  Scenario scenario = workload.scenario(workload.namesWorkload() ? Scenario{} : welcomeScenario());
  if (!workload.numbers.at("warps")) scenario = withChips(scenario, scenario.chips);
  for (const Chip& chip : chipsOf(scenario)) {
    if (scenario.warps > chip.arch->limits.warps) programOf(scenario, chip);  // which refuses, naming the limit
  }
  if (workload.sass) scenario.listing = SassSource(scenario.listing.text());  // with the editor's line numbers
  return scenario;
}

void requireDisplay() {
#ifdef Q_OS_LINUX
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    refuse("there is no display to open a window on; 'warpslot export' and warpslot-cli need none");
  }
#endif
}

int runWindow(WindowOptions options) {
  assignFile(options);
  const Scenario scenario = startingScenario(options.workload);
  const FigureKind& view = findFigure(options.view.value_or("slots"));
  const Theme* theme = options.theme ? &findTheme(*options.theme) : nullptr;
  requireDisplay();

  const auto application = startApplication();
  const auto window = makeWindow(scenario);
  Workspace& workspace = window->workspace();
  if (const auto& file = options.workload.scenarioFile; file && *file != "-")
    workspace.document().reset(scenario, *file);
  if (const auto& file = options.workload.sass; file && *file != "-") window->listingTab().offerKernelsOf(*file);
  if (theme != nullptr) workspace.setTheme(*theme);
  window->showFigure(view);
  if (!window->restoreGeometry(QSettings().value("window/geometry").toByteArray())) {
    window->resize(QSize(1600, 960).boundedTo(window->screen()->availableSize()));
  }
  window->show();
  workspace.playback().play();
  if (options.open) window->files().open(qs(*options.open));
  return QApplication::exec();
}

}  // namespace

void addWindowCommand(Command& program) {
  const auto options = std::make_shared<WindowOptions>();
  program.option("file", "FILE", "A scenario, listing, architecture, recording or lesson", options->file);
  options->workload.addTo(program);
  program.option("--view", "VIEW", "The view to start with", options->view);
  program.option("--theme", "NAME", "light or dark", options->theme);
  program.option("--open", "FILE", "Opens a file once the window is up, so that any fault is shown there",
                 options->open);
  program.action([options] { return runWindow(*options); });
}

}  // namespace warpslot
