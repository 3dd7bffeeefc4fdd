#pragma once

#include <QWidget>

#include "app/gui/live/lab.h"

namespace warpslot {

// Controls that both the result card and the Measure dialog have. `place` starts their object names.

/// Progress with Cancel while the lab is busy, and afterwards its problem, if it has one.
QWidget* labStatus(Lab& lab, const QString& place);
QWidget* threeRegistersBox(Lab& lab, const QString& place);
QWidget* followSlidersBox(Lab& lab, const QString& place);

}  // namespace warpslot
