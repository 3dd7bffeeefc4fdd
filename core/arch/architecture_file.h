#pragma once

#include <string>
#include <string_view>

#include "core/arch/architecture.h"

namespace warpslot {

/// Reads the format of docs/formats.md. A file may be `based_on` a built-in one and give only what differs.
Architecture parseArchitecture(std::string_view text, const std::string& fileName);

}  // namespace warpslot
