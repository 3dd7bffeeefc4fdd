#pragma once

#include <QWidget>
#include "app/gui/state/document.h"

namespace warpslot {

/// The presets, and a slider for each class.
QWidget* mixTab(Document& document);

}  // namespace warpslot
