#pragma once

// A partition's register banks. Each gives one read and takes one write a cycle. An instruction may read in the few
// cycles up to its dispatch, into one buffer for each bank and operand position. It holds the buffer until dispatch,
// and with .reuse leaves the value there for the next. When it cannot be ready, the whole partition stands still.
//
//   cycle                    -2   -1    0    1    2
//   FADD R0, R2, R4  (at 0)  R2   R4    *              * dispatch
//   FADD R1, R6, R8  (at 1)                  R6   R8*  both its buffers were taken: a stall of one cycle

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "core/engine/warp_set.h"
#include "core/program/program.h"

namespace warpslot {

/// A bit for each bank in each cycle, earliest lowest.
using PortTimes = std::uint64_t;

/// The first entries of a warp's table of times: one that nothing reads, and two that nothing writes.
enum FixedSlot { kSpareSlot, kLongAgoSlot, kNeverSlot, kFixedSlots };

/// What an instruction asks of the banks, worked out once.
struct BankUse {
  struct Source {
    PortTimes ports = 0;         ///< those that could serve it; none if an earlier operand's read does
    int readyAt = kLongAgoSlot;  ///< where its warp keeps the time of the result that it is
    std::int16_t number = 0;
    std::int16_t kept = 0;  ///< what it leaves in the reuse cache
    std::int16_t readyExtra = 0;
    std::uint8_t buffer = 0;
    std::uint8_t twinBuffer = 0;  ///< of a later operand that names the same register
    bool late = false;            ///< read after dispatch, as a matrix product goes along
  };

  BankUse() = default;
  BankUse(const Instruction& instruction, const Operation& operation, const Timing& timing, bool queued);

  bool empty() const { return sources.empty() && writes == 0; }

  std::vector<Source> sources;
  PortTimes writes = 0;       ///< from its dispatch
  PortTimes queuedReads = 0;  ///< from when it enters its pipe
  PortTimes queuedWrites = 0;
  int patience = 0;
  int freeze = 0;
};

/// Cycles by which one of an instruction's results reaches its bank later than FP32's does.
int writeDelayOf(const Instruction& instruction, const Operation& operation, int number, int banks);

class RegisterFile {
 public:
  struct Outcome {
    int stall = 0;  ///< cycles by which its dispatch is late
    int conflicts = 0;
    int reuseHits = 0;  ///< a bit for each operand position
  };

  static constexpr int kMaxBanks = 4;
  static constexpr int kPositions = 3;
  static constexpr int kBuffers = 2 * kMaxBanks * kPositions;

  explicit RegisterFile(const Timing& timing)
      : bankShift_(std::bit_width(std::max(timing.registerBanks, 1) - 1U)),
        lead_(timing.readWindow - 1),
        buffered_(timing.operandBuffers) {
    bufferFreeAt_.fill(-kPast);
  }

  /// `tick` is `now` without the frozen cycles. `times` are the warp's.
  template <bool Explained>
  Outcome dispatch(const BankUse& use, int warp, const Cycle* times, Cycle now, Cycle tick) {
    moveTo(now);
    Outcome outcome;
    [[maybe_unused]] std::array<int, kMaxBanks> reads{};
    // A switch of warp empties the reuse cache.
    turn_ += warp != owner_ ? 512 : 0;
    owner_ = warp;
    // It goes on reading while an instruction ahead of it holds the partition up.
    const Cycle origin = now - kPast;
    const Cycle opens = std::max(now - lead_ - (tick - lastTick_ <= 1 ? lastFrozen_ : 0), origin);
    PortTimes taken = inCycle(1, kPast);
    PortTimes lateReads = 0;
    for (const BankUse::Source& source : use.sources) {
      const bool hit = cached_[source.buffer] == turn_ + source.number;
      cached_[source.buffer] = turn_ + source.kept;
      const PortTimes ports = hit ? 0 : source.ports;
      if constexpr (Explained) {
        outcome.reuseHits |= (hit ? 1 : 0) << source.buffer % kPositions;
        if (ports != 0) outcome.conflicts = std::max(outcome.conflicts, reads[std::countr_zero(ports)]++);
      }
      if (source.late) [[unlikely]] {
        lateReads |= firstOf(ports & ~lateReads);
        continue;
      }
      const Cycle ready = std::min(times[source.readyAt] + source.readyExtra, now);
      const Cycle from =
          std::max(std::max(opens, ready), std::max(bufferFreeAt_[source.buffer], bufferFreeAt_[source.twinBuffer]));
      const PortTimes read = firstOf(inCycle(ports, static_cast<int>(from - origin)) & ~reads_);
      reads_ |= read;
      taken |= read;
    }
    int cycle = (static_cast<int>(std::bit_width(taken)) - 1) >> bankShift_;
    while ((inCycle(use.writes, cycle) & writes_) != 0) ++cycle;
    if ((inCycle(use.writes, cycle) & overdue_) != 0 && crowdedOut(use.writes, cycle)) ++cycle;
    writes_ |= inCycle(use.writes, cycle);
    if (lateReads != 0) reads_ |= spread(lateReads, cycle);
    outcome.stall = cycle - kPast;
    lastTick_ = tick;
    lastFrozen_ = outcome.stall + use.freeze;
    if (buffered_) {
      for (const BankUse::Source& source : use.sources) bufferFreeAt_[source.buffer] = now + lastFrozen_ + 1;
    }
    return outcome;
  }

  /// An instruction behind a queue reads once it enters its pipe, before any other, and writes when a bank is free.
  void serveQueued(const BankUse& use, Cycle start, Cycle now) {
    moveTo(now);
    const int cycle = static_cast<int>(std::min<Cycle>(start - now, 64)) + kPast;
    if (cycle << bankShift_ >= 64) return;
    reads_ |= inCycle(use.queuedReads, cycle);
    patience_ = std::max(patience_, use.patience);
    overdue_ |= inCycle(use.queuedWrites, cycle);
  }

 private:
  static constexpr int kPast = 6;  ///< cycles before the present that the port times reach back

  static PortTimes firstOf(PortTimes times) { return times & -times; }
  PortTimes inCycle(PortTimes times, int cycle) const { return times << (cycle << bankShift_ & 63); }
  PortTimes spread(PortTimes late, int cycle) const {
    return inCycle((late & 3) << 4 | (late & 12) << 6 | (late & 48) << 2 | (late >> 6) << 10, cycle);
  }
  bool crowdedOut(PortTimes writes, int cycle) const {
    PortTimes wanted = inCycle(writes, cycle) & overdue_;
    for (int back = 1; back <= patience_; ++back) wanted &= inCycle(writes_, back);
    return wanted != 0;
  }

  void moveTo(Cycle now) {
    const Cycle bits = (now - now_) << bankShift_;
    const PortTimes kept = bits < 64 ? ~PortTimes{0} : 0;
    reads_ = reads_ >> (bits & 63) & kept;
    writes_ = writes_ >> (bits & 63) & kept;
    overdue_ = overdue_ >> (bits & 63) & kept;
    now_ = now;
  }

  int bankShift_;
  int lead_;  ///< ticks before its dispatch in which an instruction may read
  bool buffered_;
  Cycle now_ = 0;
  PortTimes reads_ = 0;
  PortTimes writes_ = 0;
  PortTimes overdue_ = 0;
  int patience_ = 0;  ///< of the queued results that are `overdue_`
  Cycle lastTick_ = 0;
  int lastFrozen_ = 0;
  int owner_ = -1;
  std::int64_t turn_ = 0;
  std::array<std::int64_t, kBuffers> cached_{};  ///< turn + register
  std::array<Cycle, kBuffers> bufferFreeAt_{};
};

}  // namespace warpslot
