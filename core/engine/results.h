#pragma once

#include <bit>
#include <vector>

#include "core/program/program.h"
#include "core/trace/trace.h"

namespace warpslot {

/// When each instruction of each warp read its sources and gave its result, for as many iterations as anyone asks.
class Results {
 public:
  struct Times {
    Cycle read = 0;
    Cycle result = 0;
  };

  explicit Results(const Program& program) : rings_(program.instructions.size()) {
    for (const Instruction& instruction : program.instructions) {
      for (const Dependency& dependency : instruction.dependencies) {
        int& mask = rings_[dependency.producer].mask;
        mask = std::max(mask, static_cast<int>(std::bit_ceil(dependency.iterationsBack + 1U)) - 1);
      }
    }
    for (Ring& ring : rings_) {
      ring.offset = perWarp_;
      perWarp_ += ring.mask + 1;
    }
    times_.resize(static_cast<std::size_t>(perWarp_) * program.warps);
  }

  /// An iteration before the first gives an entry that has not been written yet, and so no wait.
  Times& of(int warp, int instruction, int iteration) {
    const Ring& ring = rings_[instruction];
    return times_[warp * perWarp_ + ring.offset + (iteration & ring.mask)];
  }

 private:
  struct Ring {
    int offset = 0;
    int mask = 0;
  };

  std::vector<Ring> rings_;
  std::vector<Times> times_;
  int perWarp_ = 0;
};

}  // namespace warpslot
