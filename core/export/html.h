#pragma once

#include <string>
#include <string_view>

namespace warpslot {

/// Text that stays text inside an element or a quoted attribute.
inline std::string htmlEscaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    html += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : letter == '"' ? "&quot;" : std::string(1, letter);
  }
  return html;
}

}  // namespace warpslot
