#pragma once

#include "core/trace/explain.h"
#include "views/paint/canvas.h"

namespace warpslot {

/// An explanation beside the outlined `anchor`, kept inside `bounds`.
void paintBubble(Canvas& canvas, const QRectF& anchor, const Explanation& explanation, const QRectF& bounds);

}  // namespace warpslot
