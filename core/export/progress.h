#pragma once

#include <functional>
#include <stdexcept>

namespace warpslot {

class ExportCancelled : public std::runtime_error {
 public:
  ExportCancelled() : std::runtime_error("cancelled; nothing was written") {}
};

/// Told how much of an export is done, 0 to 1. It stops the export by throwing ExportCancelled.
using ProgressReport = std::function<void(double)>;

/// For part `index` of `count` equal parts.
inline ProgressReport partOf(const ProgressReport& whole, std::size_t index, std::size_t count) {
  return [=](double share) { whole((static_cast<double>(index) + share) / static_cast<double>(count)); };
}

}  // namespace warpslot
