#pragma once

#include <algorithm>
#include <vector>

#include "core/trace/trace.h"

namespace warpslot {

/// The future of a unit that several queues feed. One queue may have booked far ahead, and must not keep the others
/// from the cycles in between.
class Calendar {
 public:
  /// Takes the first `length` free cycles in a row at or after `from`. Nothing before `now` is asked for again.
  Cycle book(Cycle from, int length, Cycle now) {
    taken_.erase(taken_.begin(), std::ranges::find_if(taken_, [&](const Stretch& s) { return s.end >= now; }));
    auto next = taken_.begin();
    for (; next != taken_.end() && next->begin < from + length; ++next) from = std::max(from, next->end);
    const bool joinsPrevious = next != taken_.begin() && (next - 1)->end == from;
    const bool joinsNext = next != taken_.end() && next->begin == from + length;
    if (joinsPrevious) {
      (next - 1)->end = joinsNext ? next->end : from + length;
      if (joinsNext) taken_.erase(next);
    } else if (joinsNext) {
      next->begin = from;
    } else {
      taken_.insert(next, {from, from + length});
    }
    return from;
  }

 private:
  struct Stretch {
    Cycle begin;
    Cycle end;
  };
  std::vector<Stretch> taken_;  ///< in order, with gaps between
};

}  // namespace warpslot
