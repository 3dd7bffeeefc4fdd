#pragma once

#include <QColor>
#include <array>
#include "core/arch/work_class.h"
#include "core/trace/warp_state.h"

namespace warpslot {

struct Theme {
  std::string_view id;
  QColor window;
  QColor card;
  QColor panel;  ///< a box on a card
  QColor inset;  ///< a box on a panel, an idle lane
  QColor border;
  QColor text;
  QColor muted;
  QColor accent;
  QColor hatch;
  QColor playhead;
  QColor measured;
  QColor warning;
  std::array<QColor, kWorkClasses> classes;
  std::array<QColor, kWarpStates + 1> states;

  QColor of(WorkClass workClass) const { return classes[static_cast<std::size_t>(workClass)]; }
  QColor of(WarpState state) const { return states[static_cast<std::size_t>(state)]; }
  /// Of the first, second and third chip in a comparison.
  QColor ofChip(int index) const;
  /// The colour, dark or light enough to be read as text on a card.
  QColor legible(const QColor& colour) const;
};

const Theme& lightTheme();
const Theme& darkTheme();
/// "light" or "dark"; refuses anything else.
const Theme& findTheme(std::string_view id);

/// Black or white, whichever reads better on `fill`.
QColor textOn(const QColor& fill);
/// `share` of the way from one colour to another.
QColor blend(const QColor& from, const QColor& to, double share);

}  // namespace warpslot
