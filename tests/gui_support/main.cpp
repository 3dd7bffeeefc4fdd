#include <gtest/gtest.h>

#include <QSettings>
#include <QTemporaryDir>

#include "app/gui/controls/style.h"

namespace {

/// A warning from Qt is a fault, unless it is only the platform saying what it lacks.
void failOnWarning(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
  const bool ofPlatform = message.startsWith("This plugin does not support") || message.contains("XDG_RUNTIME_DIR");
  if (type != QtDebugMsg && type != QtInfoMsg && !ofPlatform) ADD_FAILURE() << "Qt warns: " << message.toStdString();
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QTemporaryDir settings;
  QSettings::setDefaultFormat(QSettings::IniFormat);
  QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());
  QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const auto application = warpslot::startApplication();
  qInstallMessageHandler(failOnWarning);
  const int status = RUN_ALL_TESTS();
  qInstallMessageHandler(nullptr);
  return status;
}
