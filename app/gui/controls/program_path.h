#pragma once

#include <string>

namespace warpslot {

/// argv[0], the only argument that Qt is given. From it Qt finds this program, and so the CLI beside it.
inline std::string& programPath() {
  static std::string path = "warpslot";
  return path;
}

}  // namespace warpslot
