#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpslot {

/// Nsight Compute's source page as a plain listing, line for line; nothing if the text is no such table.
std::optional<std::string> listingFromNsightCsv(std::string_view text, const std::string& fileName);

}  // namespace warpslot
