#include "app/gui/window/gl_probe.h"

#include <fmt/format.h>
#include <QCoreApplication>
#include <QProcess>
#include <cstdlib>
#include "views/gl/renderer.h"

namespace warpslot {

void printGlRenderer() {
  // Leaving quietly keeps the desktop from reporting a crash.
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*text*/) {
    if (type == QtFatalMsg) std::_Exit(0);
  });
  if (const std::string name = probeGl(); !name.empty()) fmt::print("{}\n", name);
}

std::string probeGlApart() {
  constexpr int patienceMilliseconds = 5000;
  QProcess child;
  child.start(QCoreApplication::applicationFilePath(), {kProbeGlFlag});
  if (!child.waitForFinished(patienceMilliseconds)) {
    child.kill();
    child.waitForFinished();
  }
  return child.exitStatus() == QProcess::NormalExit ? child.readAllStandardOutput().trimmed().toStdString() : "";
}

}  // namespace warpslot
