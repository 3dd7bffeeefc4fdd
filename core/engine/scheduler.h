#pragma once

#include <array>
#include <vector>

#include "core/engine/barriers.h"
#include "core/engine/pipes.h"
#include "core/engine/policy.h"
#include "core/engine/recorder.h"
#include "core/engine/register_file.h"

namespace warpslot {

/// What the schedulers of one run share.
struct Sm {
  const Architecture& arch;
  const Program& program;
  const Plan& plan;
  Policy policy;
  int iterations;
  int stagger;  ///< cycles between the starts of a partition's warps
  Pipes pipes;
  Barriers barriers;
  Recorder* recorder;
};

/// One partition's warps and issue slot. Cycles in which nothing can change are counted in bulk.
///
/// A late dispatch freezes the partition: stall counts and its own pipes stand still, while memory and the other
/// partitions go on. So it keeps two clocks: cycles, and ticks, which leave the frozen cycles out.
template <bool Recording>
class Scheduler {
 public:
  Scheduler(Sm& sm, int partition);

  /// kNever once every warp has finished or waits at a barrier.
  Cycle nextEvent() const { return nextEvent_; }
  /// Simulates cycles from nextEvent() until that reaches `end`. From `turnEnds` on it stops short of using a unit
  /// that the partitions share, since another may get there first.
  [[gnu::flatten]] void runUntil(Cycle end, Cycle turnEnds = kNever);
  /// Looks again at the warps that wait for a barrier.
  void checkBarriers();
  /// Adds what it did as the work of `partition`, which is itself or has the same warps.
  void addTo(Totals& totals, int partition) const;

 private:
  static constexpr int kWheel = 32;

  /// The warps, awake or not, whose next instruction needs a gate.
  struct Waiting {
    Gate gate;
    WarpSet warps = 0;
  };

  struct Warp {
    int id = 0;
    const int* route = nullptr;
    Cycle* times = nullptr;
    const PlannedStep* step = nullptr;
    int next = -1;
    int iteration = 0;
    Cycle lastResult = 0;
    Cycle end = 0;
    Barriers::Ticket ticket = 0;
    Cycle heldFrom = 0;
    Cycle wakesAt = 0;
    std::array<Cycle, kHolds> holds{};
  };

  static Cycle endOf(const Wait& wait, const Warp& warp) {
    return warp.times[wait.ring.at(warp.iteration - wait.iterationsBack)] + wait.extraCycles;
  }

  /// False if the cycle needs a shared unit and may not have it; nothing has then been counted.
  bool simulate(Cycle now, bool mayShare);
  void wake(Cycle now, Cycle tick);
  WarpSet throttledAt(Cycle cycle) const;
  WarpSet leaveScarcePipes(WarpSet eligible, Cycle now) const;
  void hold(int member, Cycle from);
  Cycle nextWake(Cycle tick) const;
  void idle(Cycle now, Cycle tick, WarpSet eligible);
  void issue(int member, Cycle now, Cycle tick);
  bool issuesAgain(int member, Cycle now);
  void freeze(Cycle now, int cycles);
  bool advance(Warp& warp);
  void sleep(int member, const PlannedStep& issued, Cycle now, Cycle tick);

  void countThrottled(WarpSet throttled, Cycle now, Cycle cycles);
  void count(WarpSet members, WarpState state, Cycle now, Cycle cycles);
  void record(int member, WarpState state, Cycle cycle);

  Sm& sm_;
  const Plan& plan_;
  int partition_;
  Pipes::View& view_;
  WarpPicker picker_;
  RegisterFile registers_;
  std::vector<Warp> warps_;
  std::vector<Cycle> times_;
  std::vector<Waiting> waiting_;

  // A warp sits out its stall count on the wheel. If it is `guarded_` it may then be parked at a barrier, and sleep.
  std::array<WarpSet, kWheel> wheel_{};
  std::uint32_t wheelInUse_ = 0;
  WarpSet guarded_ = 0;
  WarpSet parked_ = 0;
  WarpSet asleep_ = 0;
  WarpSet awake_ = 0;
  Cycle firstWake_ = kNever;

  Cycle nextEvent_ = 0;
  Cycle issuesFrom_ = 0;
  Cycle thawsAt_ = 0;
  Cycle frozenCycles_ = 0;
  PerState<std::int64_t> warpCycles_{};  ///< `wait` is what the others leave
};

extern template class Scheduler<false>;
extern template class Scheduler<true>;

}  // namespace warpslot
