#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/program/divergence.h"
#include "core/program/memory_pattern.h"
#include "core/program/program.h"

namespace warpslot {

inline constexpr int kMaxClassCount = 10'000;
inline constexpr int kMaxIlp = 64;
inline constexpr int kMaxBarriers = 64;

/// Operations of each class in one iteration of one warp.
struct Mix {
  std::array<int, kMixClasses> counts{};

  int& operator[](WorkClass workClass) { return counts[static_cast<std::size_t>(workClass)]; }
  int operator[](WorkClass workClass) const { return counts[static_cast<std::size_t>(workClass)]; }
  int total() const;
  /// The classes whose count is not zero.
  std::vector<WorkClass> classes() const;
  bool operator==(const Mix&) const = default;
};

/// "fp32=62,int32=38"
Mix parseMix(std::string_view text);
/// "62 FP32 + 38 INT32"
std::string describe(const Mix& mix);
/// The operations of one iteration, with each class spread evenly.
std::vector<WorkClass> interleave(const Mix& mix);

/// A run of operations that the same lanes execute.
struct Stretch {
  static constexpr int kRejoined = -1;

  int path = kRejoined;
  std::vector<WorkClass> operations;
  bool thenBarrier = false;  ///< only where the lanes have rejoined
};

/// One iteration in source order. Barriers cut it into equal parts; in each come the paths, then the rejoined work.
std::vector<Stretch> stretchesOf(const Mix& mix, const Divergence& divergence, int barriers);

/// How the threads of an SM go through a mix.
struct Steering {
  Residents residents{.threads = kMaxWarps * kWarpSize};
  Divergence divergence;
  int barriers = 0;  ///< in one iteration
};

/// The ideal case: true dependencies only, no register-bank conflicts, and no overhead for the loop or its branches.
/// Each class goes round `ilp` chains, carrying on from one path and one iteration into the next.
Program programOf(const Mix& mix, int ilp, const MemorySettings& memory, const Architecture& arch,
                  const Steering& steering = {});

}  // namespace warpslot
