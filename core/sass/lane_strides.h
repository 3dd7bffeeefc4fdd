#pragma once

#include <cstdint>
#include <map>

#include "core/sass/loops.h"

namespace warpslot {

/// The bytes between neighbouring lanes' addresses, for those loads and stores of the path where the code shows it:
/// 0 for an address that the warp shares. Follows the thread index through adds, shifts, masks and multiplies by a
/// number, and takes a warp to lie along x. Keys are positions in the kernel.
std::map<int, std::int64_t> laneStrides(const Kernel& kernel, const Path& path);

}  // namespace warpslot
