#pragma once

#include "views/figure/figure.h"

namespace warpslot {

/// The 32 lanes of each issue slot, against time.
std::unique_ptr<Figure> makeLanesFigure(Subject subject);
/// Each resident block against time, which shows barriers.
std::unique_ptr<Figure> makeBlocksFigure(Subject subject);
/// A block cut into warps, with the path that each thread takes.
std::unique_ptr<Figure> makeThreadsFigure(Subject subject);
/// A shared-memory access: lanes to banks, pass by pass.
std::unique_ptr<Figure> makeBanksFigure(Subject subject);
/// A global access: lanes to sectors and lines, and the level that serves it.
std::unique_ptr<Figure> makeCoalescingFigure(Subject subject);
/// What the resident blocks take of each resource, and the cliffs nearby.
std::unique_ptr<Figure> makeOccupancyFigure(Subject subject);
/// A grid dealt to all of a product's SMs.
std::unique_ptr<Figure> makeChipFigure(Subject subject);
/// What each source operation costs on each chip. Topics that the workload uses come first.
std::unique_ptr<Figure> makeCostsFigure(Subject subject);

}  // namespace warpslot
