#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <tl/expected.hpp>
#include <type_traits>
#include <utility>

namespace warpslot {

/// Something the user can put right. The message names the cause and is shown as it is.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message) : std::runtime_error(message), cause_(message) {}
  InputError(std::string_view file, int line, const std::string& cause)
      : std::runtime_error(line > 0 ? fmt::format("{}, line {}: {}", file, line, cause)
                                    : fmt::format("{}: {}", file, cause)),
        cause_(cause),
        line_(line) {}

  /// The message without its file and line, for marking in an editor.
  const std::string& cause() const { return cause_; }
  /// From 1; 0 when the error has no line.
  int line() const { return line_; }

 private:
  std::string cause_;
  int line_ = 0;
};

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw InputError(fmt::format(format, std::forward<Args>(args)...));
}

template <typename T>
using Result = tl::expected<T, InputError>;

/// Runs `work` and keeps an InputError as a value, for results that are shown later or beside others.
template <typename Work>
Result<std::invoke_result_t<Work>> attempt(Work&& work) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
      std::forward<Work>(work)();
      return {};
    } else {
      return std::forward<Work>(work)();
    }
  } catch (const InputError& error) {
    return tl::unexpected(error);
  }
}

}  // namespace warpslot
