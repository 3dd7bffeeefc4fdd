#pragma once

#include "core/base/error.h"

namespace warpslot {

/// No usable GPU, driver or toolkit. The message says what to do, and a program exits with status 3.
class GpuError : public InputError {
 public:
  using InputError::InputError;
};

template <typename... Args>
[[noreturn]] void gpuFault(fmt::format_string<Args...> format, Args&&... args) {
  throw GpuError(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace warpslot
