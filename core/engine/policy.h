#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/engine/engine.h"

namespace warpslot {

/// A bit for each warp of a partition, oldest lowest.
using WarpSet = std::uint64_t;

inline WarpSet only(int member) {
  return WarpSet{1} << member;
}

template <typename Visit>
void forEachIn(WarpSet set, Visit visit) {
  for (; set != 0; set &= set - 1) visit(std::countr_zero(set));
}

/// A policy is an ordering of warps. This keeps what the orderings remember.
class WarpPicker {
 public:
  explicit WarpPicker(Policy policy) : policy_(policy) { lastIssue_.fill(-1); }

  /// `eligible` is not empty.
  int pick(WarpSet eligible) const {
    if (policy_ == Policy::RoundRobin) {
      const WarpSet later = eligible & ~(last_ | (last_ - 1));
      return std::countr_zero(later != 0 ? later : eligible);
    }
    if ((eligible & last_) != 0 && !(policy_ == Policy::Hardware && yielded_)) return std::countr_zero(last_);
    return policy_ == Policy::GreedyThenOldest ? std::countr_zero(eligible) : longestWaiting(eligible);
  }

  void issued(int member, Cycle now, bool yields) {
    last_ = only(member);
    yielded_ = yields;
    lastIssue_[member] = now;
  }

 private:
  int longestWaiting(WarpSet eligible) const {
    int best = std::countr_zero(eligible);
    forEachIn(eligible & (eligible - 1), [&](int member) {
      if (lastIssue_[member] < lastIssue_[best]) best = member;
    });
    return best;
  }

  Policy policy_;
  WarpSet last_ = 0;
  bool yielded_ = false;
  std::array<Cycle, kMaxWarps> lastIssue_{};
};

}  // namespace warpslot
