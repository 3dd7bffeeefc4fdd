#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpslot {

/// The twelve classes of a mix, then what else a listing holds. An instruction's class gives it its colour.
enum class WorkClass : std::uint8_t {
  Fp32,
  Int32,
  Imad,
  Sfu,
  Fp64,
  Fp16,
  Int8,
  Int16,
  Int64,
  Shared,
  Global,
  Tensor,
  Control
};

inline constexpr int kMixClasses = 12;
inline constexpr int kWorkClasses = kMixClasses + 1;

struct WorkClassInfo {
  std::string_view id;
  std::string_view label;
  std::string_view letter;
  std::string_view about;
};

const WorkClassInfo& infoOf(WorkClass workClass);
/// The ids of the first `count` classes.
std::vector<std::string> workClassIds(int count = kMixClasses);
WorkClass parseMixClass(std::string_view id);

}  // namespace warpslot
