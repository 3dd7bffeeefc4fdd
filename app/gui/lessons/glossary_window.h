#pragma once

#include <QLabel>
#include "core/lessons/glossary.h"

namespace warpslot {

/// Opens the glossary over the window of `near`, at these terms or else whole.
void showGlossary(QWidget* near, const std::vector<const Term*>& terms = {});

/// A label for the HTML of htmlWithLinks(). Pointing at a link shows its definition, and following it the glossary.
QLabel* linkedLabel(const char* role = "");
/// Hides the label while it has nothing to say.
void showLinked(QLabel* label, const std::string& html);

/// The terms that a control, a label or a figure shows; of a figure, only the part being explained if there is one.
std::vector<const Term*> termsShownBy(const QWidget& widget);
/// A right click or the menu key anywhere in the window offers the terms there.
void linkToGlossary(QWidget& window);

}  // namespace warpslot
