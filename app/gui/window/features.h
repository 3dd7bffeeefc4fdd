#pragma once

#include "app/gui/window/main_window.h"

namespace warpslot {

/// The window with everything in it.
std::unique_ptr<MainWindow> makeWindow(Scenario scenario);

}  // namespace warpslot
