#pragma once

#include <string>

#include "core/trace/trace.h"

namespace warpslot {

/// The first cycles of one partition, a character a cycle: the issue slot, each pipe in use, then each warp.
std::string textTimeline(const Trace& trace, int partition, Cycle cycles);
/// What the characters of those rows mean.
std::string textTimelineKey(const Trace& trace, Cycle cycles);

}  // namespace warpslot
