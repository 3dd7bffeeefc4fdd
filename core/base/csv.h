#pragma once

#include <iomanip>
#include <sstream>
#include <string>

namespace warpslot {

/// Text as one CSV cell that a spreadsheet will not take for a formula.
inline std::string csvCell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  std::ostringstream cell;
  cell << std::quoted(text, '"', '"');
  return cell.str();
}

}  // namespace warpslot
