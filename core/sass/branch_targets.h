#pragma once

#include <string>

#include "core/sass/kernel.h"

namespace warpslot {

/// Compilers start every kernel by loading the stack pointer.
bool startsLikeKernel(const Kernel& kernel);

/// Sets each branch's and call's target. Returns whether every branch found its own inside the kernel.
bool linkBranches(Kernel& kernel, const std::string& fileName);

}  // namespace warpslot
