#pragma once

#include <QImage>
#include "views/timeline/cell_renderer.h"

namespace warpslot {

/// What a texel's alpha says of its column; shaders/cells.frag reads these.
enum class CellFlag { Present = 1, Starts = 2, Ends = 4, Half = 8, Hatched = 16, Square = 32 };

/// A texel for each column from `first`, and two lines for each row: its upper half, then its lower.
QImage cellTexture(std::span<const CellRow> rows, Cycle first, int columns, const Theme& theme);

}  // namespace warpslot
