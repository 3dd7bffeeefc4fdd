#pragma once

#include <algorithm>
#include <array>

#include "core/engine/engine.h"
#include "core/engine/warp_set.h"

namespace warpslot {

/// How much each warp has issued lately, as an H100's scheduler counts it: when a warp at the limit issues, all counts
/// are halved. The scheduler sees them a few cycles late, and so keeps picking a warp for a short run.
class IssueCounts {
 public:
  explicit IssueCounts(const Timing& timing) : lag_(timing.issueCountLag) {
    for (int bit = 0; bit < kBits; ++bit) limit_[bit] = (timing.issueCountLimit >> bit & 1) != 0 ? ~WarpSet{0} : 0;
  }

  /// The youngest of those with the lowest count.
  int leastServed(WarpSet eligible, Cycle now) const {
    const auto unseenCycles = static_cast<int>(std::max<Cycle>(last_ + lag_ - now, 0));
    const Bits& seen = history_[(issues_ - std::popcount(recent_ & (only(unseenCycles) - 1))) % kHistory];
#pragma GCC unroll 4
    for (int bit = kBits - 1; bit >= 0; --bit) {
      const WarpSet lower = eligible & ~seen[bit];
      eligible = lower != 0 ? lower : eligible;
    }
    return static_cast<int>(std::bit_width(eligible)) - 1;
  }

  void issued(int member, Cycle now) {
    const Bits& old = history_[issues_ % kHistory];
    Bits& counts = history_[++issues_ % kHistory];
    const WarpSet warp = only(member);
    const WarpSet atLimit =
        warp & ~(old[0] ^ limit_[0]) & ~(old[1] ^ limit_[1]) & ~(old[2] ^ limit_[2]) & ~(old[3] ^ limit_[3]);
    if (atLimit != 0) {
      counts = {old[1], old[2], old[3], 0};
    } else {
      const WarpSet carry = warp & old[0];
      counts = {old[0] ^ warp, old[1] ^ carry, old[2] ^ (carry & old[1]), old[3] ^ (carry & old[1] & old[2])};
    }
    recent_ = recent_ << std::min<Cycle>(now - last_, kHistory) | 1;
    last_ = now;
  }

 private:
  static constexpr int kBits = 4;
  static constexpr unsigned kHistory = 16;
  using Bits = std::array<WarpSet, kBits>;  ///< one set for each bit of the counts, so that all compare at once

  Bits limit_{};
  int lag_;
  std::array<Bits, kHistory> history_{};  ///< after each of the latest issues
  unsigned issues_ = 0;
  std::uint64_t recent_ = 0;  ///< bit n: an issue n cycles before the last
  Cycle last_ = 0;
};

/// A policy is an ordering of warps. This keeps what the orderings remember.
class WarpPicker {
 public:
  /// Without counts, the hardware's policy is idealised: the warp that has waited longest goes next.
  WarpPicker(Policy policy, const Timing& timing, bool compiled)
      : policy_(policy),
        counted_(policy == Policy::Hardware && compiled && timing.issueCountLimit > 0),
        counts_(timing) {
    lastIssue_.fill(-1);
  }

  /// `eligible` is not empty.
  int pick(WarpSet eligible, Cycle now) const {
    if ((eligible & kept_) != 0) return std::countr_zero(kept_);
    if ((eligible & (eligible - 1)) == 0) return std::countr_zero(eligible);
    if (counted_) return counts_.leastServed(eligible, now);
    if (policy_ == Policy::RoundRobin) {
      const WarpSet later = eligible & ~(last_ | (last_ - 1));
      return std::countr_zero(later != 0 ? later : eligible);
    }
    return policy_ == Policy::GreedyThenOldest ? std::countr_zero(eligible) : longestWaiting(eligible);
  }

  void issued(int member, Cycle now, bool yields) {
    last_ = only(member);
    kept_ = policy_ == Policy::RoundRobin || (yields && policy_ == Policy::Hardware) ? 0 : last_;
    if (counted_) {
      counts_.issued(member, now);
    } else {
      lastIssue_[member] = now;
    }
  }

 private:
  int longestWaiting(WarpSet eligible) const {
    Cycle best = kNever;
    forEachIn(eligible, [&](int member) { best = std::min(best, (lastIssue_[member] + 1) * kMaxWarps + member); });
    return static_cast<int>(best & (kMaxWarps - 1));
  }

  Policy policy_;
  bool counted_;
  WarpSet last_ = 0;
  WarpSet kept_ = 0;  ///< the warp that a greedy policy stays on
  IssueCounts counts_;
  std::array<Cycle, kMaxWarps> lastIssue_{};
};

}  // namespace warpslot
