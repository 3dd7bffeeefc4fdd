#pragma once

#include "views/timeline/rows.h"

namespace warpslot {

/// How many columns of a row each ink fills in any range, in constant time: a million cycles scrub as fast as ten.
class RowCounts {
 public:
  /// Counts are kept at every so many columns, and ranges are rounded to them.
  static constexpr Cycle kBlock = 16;
  using Counts = std::array<double, Ink::kCount>;

  RowCounts(const Row& row, Cycle columns);
  Counts between(Cycle first, Cycle end) const;

 private:
  std::array<std::vector<std::uint32_t>, Ink::kCount> running_;  ///< in half columns; empty for an unused ink
};

}  // namespace warpslot
