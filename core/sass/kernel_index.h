#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/sass/listing.h"

namespace warpslot {

/// Finds each kernel and its target without reading instructions. Refuses PTX, source code and text with no SASS.
std::vector<KernelEntry> indexKernels(std::string_view text, const std::string& fileName);

}  // namespace warpslot
