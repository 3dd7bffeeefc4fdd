#pragma once

#include "views/figure/figure.h"

namespace warpslot {

/// An issue row and a row for each pipe.
std::unique_ptr<Figure> makeSlotsFigure(Subject subject);
/// A row for each warp, showing its state.
std::unique_ptr<Figure> makeWarpsFigure(Subject subject);
/// NVIDIA's two-row picture, in slots.
std::unique_ptr<Figure> makeStripFigure(Subject subject);

}  // namespace warpslot
