#pragma once

#include <QWidget>
#include "app/gui/state/document.h"
#include "core/scenario/parameters.h"

namespace warpslot {

/// A slider with a number box or, for a parameter with a few choices, a list. It edits the document and follows it.
QWidget* parameterControl(Document& document, const Parameter& parameter);

}  // namespace warpslot
