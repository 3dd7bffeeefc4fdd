#pragma once

#include <string>

#include "core/sass/listing.h"

namespace warpslot {

/// Reads a kernel's instructions, their control fields and their branch targets. Refuses a faulty line by number.
Kernel readKernel(const KernelEntry& entry, const std::string& fileName);

}  // namespace warpslot
