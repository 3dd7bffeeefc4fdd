#include "app/gui/export/export_command.h"

#include <unistd.h>
#include <QApplication>
#include <csignal>
#include "app/gui/controls/style.h"
#include "app/gui/export/export_options.h"
#include "core/base/text.h"
#include "views/export/export_job.h"

namespace warpslot {
namespace {

volatile std::sig_atomic_t caughtSignal = 0;

/// Shows progress on a terminal, and turns Ctrl+C into a cancellation, which tidies up.
class TerminalProgress {
 public:
  TerminalProgress() {
    for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int caught) { caughtSignal = caught; });
  }

  void operator()(double share) {
    const std::string line = caughtSignal != 0 || share >= 1 ? "" : "Exporting: " + percent(share);
    if (onTerminal_ && std::exchange(shown_, line) != line) fmt::print(stderr, "\r{:<16}\r", line);
    if (caughtSignal != 0) throw ExportCancelled();
  }

 private:
  bool onTerminal_ = isatty(fileno(stderr)) != 0;
  std::string shown_;
};

int runExport(const ExportOptions& options) {
  ExportRequest request = options.request();
  qputenv("QT_QPA_PLATFORM", "offscreen");
  const auto application = startApplication();
  if (options.cycles) request.range = options.rangeIn(Scene(request));
  const ProgressReport progress = TerminalProgress();
  try {
    ExportJob job(std::move(request));
    job.work(progress);
    job.finish();
  } catch (const ExportCancelled& cancelled) {
    fmt::print(stderr, "warpslot: {}\n", cancelled.what());
    constexpr int bySignal = 128;
    return bySignal + caughtSignal;
  }
  return 0;
}

}  // namespace

void addExportCommand(Command& program) {
  const auto options = std::make_shared<ExportOptions>();
  Command command = program.subcommand("export", "Write a figure, animation, handout or trace, with no display");
  options->addTo(command);
  command.action([options] { return runExport(*options); });
}

}  // namespace warpslot
