#include "app/gui/window/features.h"

#include "app/gui/course/course_controls.h"

namespace warpslot {

std::unique_ptr<MainWindow> makeWindow(Scenario scenario) {
  auto window = std::make_unique<MainWindow>(std::move(scenario));
  addCourseControls(*window);
  return window;
}

}  // namespace warpslot
