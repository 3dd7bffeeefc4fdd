#pragma once

#include "views/figure/figure.h"

namespace warpslot {

/// A bar for each chip: the share of its issue slots that each class fills, and the share left empty.
std::unique_ptr<Figure> makeIssueBars(Subject subject);

}  // namespace warpslot
