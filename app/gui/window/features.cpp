#include "app/gui/window/features.h"

#include "app/gui/course/course_controls.h"
#include "app/gui/lessons/teaching.h"
#include "app/gui/live/live_mode.h"

namespace warpslot {

std::unique_ptr<MainWindow> makeWindow(Scenario scenario) {
  auto window = std::make_unique<MainWindow>(std::move(scenario));
  addCourseControls(*window);
  addLessons(*window);
  addLive(*window);
  addPresenter(*window);
  return window;
}

}  // namespace warpslot
