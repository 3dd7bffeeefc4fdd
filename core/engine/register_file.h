#pragma once

#include <algorithm>
#include <array>

#include "core/program/program.h"
#include "core/trace/trace.h"

namespace warpslot {

/// A partition's register banks, each giving one read a cycle, and the reuse cache in front of them.
class RegisterFile {
 public:
  struct Outcome {
    int stall = 0;  ///< cycles that the partition's pipeline stands still
    int conflicts = 0;
    int reuseHits = 0;  ///< a bit for each operand position
  };

  explicit RegisterFile(const Timing& timing) : banks_(timing.registerBanks), window_(timing.readWindow) {}

  Outcome read(const Instruction& instruction, int warp, Cycle now) {
    Outcome outcome;
    if (instruction.reads.empty()) return outcome;
    if (warp != owner_) cache_ = {};
    owner_ = warp;
    std::array<int, kMaxBanks> reads{};
    for (const RegisterRead& source : instruction.reads) {
      const bool repeated = std::any_of(instruction.reads.data(), &source,
                                        [&](const RegisterRead& earlier) { return earlier.number == source.number; });
      for (int number = source.number; number < source.number + source.width; ++number) {
        int& cached = cache_[number % banks_][source.slot];
        if (cached == number + 1) {
          outcome.reuseHits |= 1 << source.slot;
        } else if (!repeated) {
          ++reads[number % banks_];
        }
        cached = source.reuse ? number + 1 : 0;
      }
    }
    for (int bank = 0; bank < banks_; ++bank) {
      if (reads[bank] == 0) continue;
      freeAt_[bank] = std::max(freeAt_[bank], now) + reads[bank];
      outcome.conflicts = std::max(outcome.conflicts, reads[bank] - 1);
      outcome.stall = std::max(outcome.stall, static_cast<int>(freeAt_[bank] - now) - window_);
    }
    return outcome;
  }

 private:
  static constexpr int kMaxBanks = 4;

  int banks_;
  int window_;
  int owner_ = -1;
  std::array<Cycle, kMaxBanks> freeAt_{};
  std::array<std::array<int, 3>, kMaxBanks> cache_{};  ///< register number + 1, by bank and operand position
};

}  // namespace warpslot
