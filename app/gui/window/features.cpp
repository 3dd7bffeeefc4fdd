#include "app/gui/window/features.h"

namespace warpslot {

std::unique_ptr<MainWindow> makeWindow(Scenario scenario) {
  auto window = std::make_unique<MainWindow>(std::move(scenario));
  return window;
}

}  // namespace warpslot
