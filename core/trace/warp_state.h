#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warpslot {

/// What a warp is doing in a cycle, under Nsight Compute's names.
enum class WarpState : std::uint8_t {
  Selected,
  NotSelected,
  Wait,
  MathPipeThrottle,
  DispatchStall,
  ShortScoreboard,
  LongScoreboard,
  MioThrottle,
  LgThrottle,
  Barrier,
  BranchResolving,
  NoInstruction,
  Finished  ///< has issued its last instruction; no part of warp time
};

inline constexpr int kWarpStates = static_cast<int>(WarpState::Finished);

template <typename T>
using PerState = std::array<T, kWarpStates>;

struct WarpStateInfo {
  std::string_view id;
  std::string_view word;  ///< short enough for a warp in the diagram
  std::string_view letter;
  std::string_view meaning;
};

const WarpStateInfo& infoOf(WarpState state);

}  // namespace warpslot
