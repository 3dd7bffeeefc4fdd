#include "core/engine/scheduler.h"

#include <numeric>

namespace warpslot {
namespace {

constexpr Cycle kLongAgo = -1'000'000;
constexpr std::array<WarpState, kHolds> kStateWhileHeld{WarpState::BranchResolving, WarpState::NoInstruction,
                                                        WarpState::LongScoreboard, WarpState::ShortScoreboard,
                                                        WarpState::Wait};

}  // namespace

template <bool Recording>
Scheduler<Recording>::Scheduler(Sm& sm, int partition)
    : sm_(sm),
      plan_(sm.plan),
      partition_(partition),
      view_(sm.pipes.viewOf(partition)),
      picker_(sm.policy, sm.arch.timing, sm.program.compiled && sm.program.warps > sm.arch.scheduling.partitions),
      registers_(sm.arch.timing) {
  for (const Gate& gate : plan_.gates) waiting_.push_back({gate});
  for (int id = partition; id < sm.program.warps; id += sm.arch.scheduling.partitions) warps_.push_back({.id = id});
  times_.resize(warps_.size() * plan_.timesPerWarp, kLongAgo);
  for (int member = 0; member < std::ssize(warps_); ++member) {
    Warp& warp = warps_[member];
    if (plan_.routeOf[warp.id] < 0) continue;
    warp.route = plan_.routes[plan_.routeOf[warp.id]].data();
    warp.times = &times_[static_cast<std::size_t>(member) * plan_.timesPerWarp];
    advance(warp);
    waiting_[warp.step->gate].warps |= only(member);
    warp.wakesAt = Cycle{member} * sm.stagger;
    asleep_ |= only(member);
    firstWake_ = 0;
    sm.barriers.start(warp.id);
  }
}

template <bool Recording>
void Scheduler<Recording>::runUntil(Cycle end, Cycle turnEnds) {
  while (nextEvent_ < end) {
    if (!simulate(nextEvent_, nextEvent_ < turnEnds)) return;
  }
}

template <bool Recording>
bool Scheduler<Recording>::simulate(Cycle now, bool mayShare) {
  const Cycle thawed = std::max(now, thawsAt_);
  const Cycle tick = thawed - frozenCycles_;
  wake(now, tick);
  const WarpSet throttled = throttledAt(thawed);
  const WarpSet eligible = awake_ ^ throttled;
  if (eligible == 0 || now < issuesFrom_) {
    idle(now, tick, eligible);
    return true;
  }

  const int member = picker_.pick(plan_.rivals.empty() ? eligible : leaveScarcePipes(eligible, now), tick);
  if (!mayShare && warps_[member].step->needsTurn) return false;
  countThrottled(throttled, now, 1);
  count(eligible ^ only(member), WarpState::NotSelected, now, 1);
  ++warpCycles_[static_cast<int>(WarpState::Selected)];
  record(member, WarpState::Selected, now);
  issuesFrom_ = now + sm_.arch.scheduling.issueInterval;
  awake_ &= ~only(member);
  issue(member, now, tick);
  nextEvent_ = awake_ != 0 || thawsAt_ > now ? now + 1 : nextWake(tick);
  return true;
}

template <bool Recording>
void Scheduler<Recording>::wake(Cycle now, Cycle tick) {
  const int slot = static_cast<int>(tick & (kWheel - 1));
  const WarpSet due = std::exchange(wheel_[slot], 0);
  wheelInUse_ &= ~(1U << slot);
  awake_ |= due & ~guarded_;
  forEachIn(due & guarded_, [&](int member) { hold(member, now); });
  if (firstWake_ > now) return;
  firstWake_ = kNever;
  WarpSet woken = 0;
  forEachIn(asleep_, [&](int member) {
    const Cycle wakesAt = warps_[member].wakesAt;
    woken |= WarpSet{wakesAt <= now} << member;
    firstWake_ = std::min(firstWake_, wakesAt <= now ? kNever : wakesAt);
  });
  asleep_ &= ~woken;
  awake_ |= woken;
}

template <bool Recording>
WarpSet Scheduler<Recording>::throttledAt(Cycle cycle) const {
  WarpSet closed = 0;
  for (const Waiting& waiting : waiting_) {
    if ((waiting.warps & awake_) != 0 && waiting.gate.opensAt(view_.acceptsFrom) > cycle) closed |= waiting.warps;
  }
  return awake_ & closed;
}

/// An ideal schedule does not spend a pipe on work that has a choice while other work needs just that pipe.
template <bool Recording>
WarpSet Scheduler<Recording>::leaveScarcePipes(WarpSet eligible, Cycle now) const {
  if (sm_.policy != Policy::Hardware) return eligible;
  for (const auto& [choosy, needy] : plan_.rivals) {
    const bool firstChoiceBusy = view_.acceptsFrom[waiting_[choosy].gate.pipes[0]] > now;
    if (firstChoiceBusy && (waiting_[needy].warps & eligible) != 0) eligible &= ~waiting_[choosy].warps;
  }
  return eligible;
}

/// Its stall count ended at `from`. Puts down the time that it is held for, and lets it sleep until then.
template <bool Recording>
void Scheduler<Recording>::hold(int member, Cycle from) {
  Warp& warp = warps_[member];
  const auto spend = [&](WarpState state, Cycle until) {
    const Cycle cycles = std::max<Cycle>(until - from, 0);
    if (cycles > 0) record(member, state, from);
    warpCycles_[static_cast<int>(state)] += cycles;
    from += cycles;
  };
  guarded_ &= ~only(member);
  if (warp.ticket != 0 && !warp.step->passesBarrier) {
    const std::optional<Cycle> opensAt = sm_.barriers.opensAt(warp.id, warp.ticket);
    if (!opensAt) {
      record(member, WarpState::Barrier, from);
      warp.heldFrom = from;
      parked_ |= only(member);
      return;
    }
    warp.ticket = 0;
    spend(WarpState::Barrier, *opensAt);
  }
  for (int cause = 0; cause < kHolds; ++cause) spend(kStateWhileHeld[cause], warp.holds[cause]);
  warp.wakesAt = from;
  asleep_ |= only(member);
  firstWake_ = std::min(firstWake_, from);
}

template <bool Recording>
void Scheduler<Recording>::checkBarriers() {
  forEachIn(std::exchange(parked_, 0), [&](int member) { hold(member, warps_[member].heldFrom); });
  nextEvent_ = std::min(nextEvent_, firstWake_);
}

template <bool Recording>
Cycle Scheduler<Recording>::nextWake(Cycle tick) const {
  if (wheelInUse_ == 0) return firstWake_;
  const int ticks = std::countr_zero(std::rotr(wheelInUse_, static_cast<int>(tick & (kWheel - 1))));
  return std::min(firstWake_, tick + ticks + frozenCycles_);
}

template <bool Recording>
void Scheduler<Recording>::idle(Cycle now, Cycle tick, WarpSet eligible) {
  Cycle next = nextWake(tick);
  if (awake_ != 0) {
    for (const Waiting& waiting : waiting_) {
      if ((waiting.warps & awake_ & ~eligible) != 0) next = std::min(next, waiting.gate.opensAt(view_.acceptsFrom));
    }
    if (eligible != 0) next = std::min(next, now < thawsAt_ ? thawsAt_ : now + 1);
    // Another partition may open the barrier at any time.
    if (parked_ != 0) next = now + 1;
    countThrottled(awake_ & ~eligible, now, next - now);
    count(eligible, now < thawsAt_ ? WarpState::DispatchStall : WarpState::NotSelected, now, next - now);
  }
  nextEvent_ = next;
}

template <bool Recording>
void Scheduler<Recording>::issue(int member, Cycle now, Cycle tick) {
  Warp& warp = warps_[member];
  for (bool second = false;; second = true) {
    const PlannedStep& step = *warp.step;
    waiting_[step.gate].warps &= ~only(member);
    const Booking booking =
        step.plain ? Pipes::bookPlain(step, view_, now) : sm_.pipes.book(step, partition_, warp.id, now);
    RegisterFile::Outcome reads;
    if (step.usesBanks) {
      reads = registers_.template dispatch<Recording>(step.banks, warp.id, warp.times, now, tick);
      if (const int cycles = reads.stall + step.banks.freeze; cycles > 0) freeze(now, cycles);
    } else if (step.queued) {
      registers_.serveQueued(step.banks, booking.start, now);
    }
    warp.times[step.read.at(warp.iteration)] = booking.read;
    warp.times[step.result.at(warp.iteration)] = booking.result + reads.stall;
    warp.lastResult = std::max(warp.lastResult, booking.result);
    if constexpr (Recording) {
      sm_.recorder->issued({.cycle = static_cast<std::uint32_t>(now),
                            .instruction = static_cast<std::uint16_t>(warp.next),
                            .warp = static_cast<std::uint8_t>(warp.id),
                            .bankConflicts = static_cast<std::uint8_t>(reads.conflicts),
                            .reuseHits = static_cast<std::uint8_t>(reads.reuseHits)},
                           booking, *step.operation);
    }

    const int iteration = warp.iteration;
    const bool goesOn = advance(warp);
    // A mix has no loop branch, but a real loop hands the scheduler to another warp there.
    picker_.issued(member, tick, step.yields || warp.iteration != iteration);
    record(member, goesOn ? WarpState::Wait : WarpState::Finished, now + 1);
    if (!goesOn) {
      warp.end = now + 1;
      sm_.barriers.finish(warp.id, warp.ticket, now);
      return;
    }
    if (step.isBarrier) warp.ticket = sm_.barriers.arrive(warp.id, booking.result);
    waiting_[warp.step->gate].warps |= only(member);
    if (!step.pairs || second || !issuesAgain(member, now)) {
      sleep(member, step, now, tick);
      return;
    }
  }
}

template <bool Recording>
bool Scheduler<Recording>::issuesAgain(int member, Cycle now) {
  const Warp& warp = warps_[member];
  const auto isOver = [&](const Wait& wait) { return endOf(wait, warp) <= now; };
  return warp.ticket == 0 && thawsAt_ <= now && std::ranges::all_of(warp.step->waits, isOver) &&
         plan_.gates[warp.step->gate].opensAt(view_.acceptsFrom) <= now;
}

template <bool Recording>
void Scheduler<Recording>::freeze(Cycle now, int cycles) {
  for (const int pipe : plan_.ownFixedPipes) view_.acceptsFrom[pipe] += cycles;
  frozenCycles_ += cycles;
  thawsAt_ = now + 1 + cycles;
  issuesFrom_ = std::max(issuesFrom_, thawsAt_);
}

template <bool Recording>
bool Scheduler<Recording>::advance(Warp& warp) {
  warp.next = warp.route[warp.next + 1];
  if (const int length = static_cast<int>(plan_.steps.size()); warp.next >= length) {
    warp.next -= length;
    if (++warp.iteration == sm_.iterations) return false;
  }
  warp.step = &plan_.steps[warp.next];
  return true;
}

template <bool Recording>
void Scheduler<Recording>::sleep(int member, const PlannedStep& issued, Cycle now, Cycle tick) {
  Warp& warp = warps_[member];
  Cycle ticks = issued.stall;
  if (!warp.step->waits.empty() || issued.fetchDelay > 0 || warp.ticket != 0) {
    auto& holds = warp.holds;
    holds = {now + issued.branchDelay, now + issued.fetchDelay};
    Cycle latest = holds[kFetchHold];
    for (const Wait& wait : warp.step->waits) {
      const Cycle until = endOf(wait, warp);
      holds[wait.hold] = std::max(holds[wait.hold], until);
      latest = std::max(latest, wait.hold == kFixedHold ? 0 : until);
    }
    const Cycle fixed = holds[kFixedHold] - now;
    if (latest > now + ticks || fixed >= kWheel || warp.ticket != 0) {
      guarded_ |= only(member);
    } else {
      ticks = std::max(ticks, fixed);
    }
  }
  const int slot = static_cast<int>((tick + std::min<Cycle>(ticks, kWheel - 1)) & (kWheel - 1));
  wheel_[slot] |= only(member);
  wheelInUse_ |= 1U << slot;
}

template <bool Recording>
void Scheduler<Recording>::countThrottled(WarpSet throttled, Cycle now, Cycle cycles) {
  if (throttled == 0) return;
  if (!plan_.hasQueues) {
    count(throttled, WarpState::MathPipeThrottle, now, cycles);
    return;
  }
  for (const Waiting& waiting : waiting_) count(throttled & waiting.warps, waiting.gate.whileClosed, now, cycles);
}

template <bool Recording>
void Scheduler<Recording>::count(WarpSet members, WarpState state, [[maybe_unused]] Cycle now, Cycle cycles) {
  warpCycles_[static_cast<int>(state)] += std::popcount(members) * cycles;
  if constexpr (Recording) sm_.recorder->enter(partition_, members, state, now);
}

template <bool Recording>
void Scheduler<Recording>::record([[maybe_unused]] int member, [[maybe_unused]] WarpState state,
                                  [[maybe_unused]] Cycle cycle) {
  if constexpr (Recording) sm_.recorder->enter(partition_, member, state, cycle);
}

template <bool Recording>
void Scheduler<Recording>::addTo(Totals& totals, int partition) const {
  std::int64_t waiting = -std::accumulate(warpCycles_.begin(), warpCycles_.end(), std::int64_t{0});
  for (const Warp& warp : warps_) {
    waiting += warp.end;
    totals.finishes[warp.id - partition_ + partition] = warp.lastResult;
  }
  for (int state = 0; state < kWarpStates; ++state) totals.warpCycles[state] += warpCycles_[state];
  totals.warpCycles[static_cast<int>(WarpState::Wait)] += waiting;
  for (std::size_t pipe = 0; pipe < totals.pipeCycles.size(); ++pipe) totals.pipeCycles[pipe] += view_.busyCycles[pipe];
}

template class Scheduler<false>;
template class Scheduler<true>;

}  // namespace warpslot
