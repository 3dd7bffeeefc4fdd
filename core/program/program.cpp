#include "core/program/program.h"

#include <algorithm>

namespace warpslot {

int Program::lengthFor(int warp) const {
  return static_cast<int>(std::ranges::count_if(
      instructions, [&](const Instruction& instruction) { return lanesOf(instruction, warp) != 0; }));
}

}  // namespace warpslot
