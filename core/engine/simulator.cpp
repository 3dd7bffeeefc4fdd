#include "core/engine/simulator.h"

namespace warpslot {

Simulator::Simulator(const Chip& chip, const Program& program, Policy policy, int iterations, Recorder* recorder)
    : arch_(*chip.arch),
      program_(program),
      iterations_(iterations),
      recorder_(recorder),
      pipes_(chip),
      results_(program),
      blocks_((program.warps + program.warpsPerBlock - 1) / program.warpsPerBlock) {
  for (const Operation& operation : program.operations) {
    if (arch_.pipes[operation.pipes.front()].queue == 0) {
      stalls_.push_back({WarpState::Wait, WarpState::MathPipeThrottle});
    } else if (operation.kind->behaviour == Behaviour::GlobalMemory) {
      stalls_.push_back({WarpState::LongScoreboard, WarpState::LgThrottle});
    } else {
      stalls_.push_back({WarpState::ShortScoreboard, WarpState::MioThrottle});
    }
  }
  const int count = arch_.scheduling.partitions;
  for (int index = 0; index < count; ++index) {
    partitions_.push_back(
        {index, WarpPicker(policy), RegisterFile(arch_.timing), std::vector<WarpSet>(stalls_.size())});
  }
  totals_.finishes.resize(program.warps);
  for (int id = 0; id < program.warps; ++id) {
    Partition& partition = partitions_[id % count];
    Warp& warp = partition.warps.emplace_back(Warp{.id = id, .member = id / count});
    if (program.lengthFor(id) == 0 || !advance(warp)) continue;
    ++running_;
    ++blocks_[id / program.warpsPerBlock].running;
    sleepUntilReady(partition, warp);
  }
}

Totals Simulator::run() {
  const Cycle limit = recorder_ != nullptr ? recorder_->maxCycles() : kNever;
  const std::size_t count = partitions_.size();
  std::size_t first = 0;
  for (Cycle now = 0; running_ > 0 && now < limit;) {
    // Partitions take turns at going first, so that none always wins a shared pipe.
    for (std::size_t i = first; i < first + count; ++i) {
      Partition& partition = partitions_[i < count ? i : i - count];
      if (partition.nextEvent <= now) step(partition, now);
    }
    if (++first == count) first = 0;
    now = kNever;
    for (const Partition& partition : partitions_) now = std::min(now, partition.nextEvent);
  }
  totals_.cycles = running_ > 0 ? limit : std::ranges::max(totals_.finishes);
  totals_.pipeCycles = pipes_.busyCycles();
  totals_.l2Cycles = pipes_.memory().l2Cycles();
  totals_.dramCycles = pipes_.memory().dramCycles();
  return totals_;
}

void Simulator::step(Partition& partition, Cycle now) {
  if (partition.firstWake <= now) wake(partition, now);
  WarpSet eligible = 0;
  Cycle firstAccept = kNever;
  forEachIn(partition.wanted, [&](int operation) {
    const Cycle from = pipes_.acceptsFrom(program_.operations[operation], partition.index);
    if (from <= now) {
      eligible |= partition.awaiting[operation];
    } else {
      firstAccept = std::min(firstAccept, from);
    }
  });
  if (eligible == 0 || now < partition.issuesFrom || now < partition.dispatchesFrom) {
    idle(partition, now, eligible, firstAccept);
    return;
  }

  Warp& warp = partition.warps[partition.picker.pick(eligible)];
  countThrottled(partition, eligible, now, now + 1);
  spend(partition, eligible & ~only(warp.member), WarpState::NotSelected, now, now + 1);
  warp.accounted = now;
  spend(warp, WarpState::Selected, now + 1);
  partition.issuesFrom = now + arch_.scheduling.issueInterval;
  partition.nextEvent = now + 1;
  const int operation = program_.instructions[warp.next].operation;
  if ((partition.awaiting[operation] &= ~only(warp.member)) == 0) partition.wanted &= ~only(operation);
  issue(partition, warp, now);

  const bool dualIssues =
      arch_.scheduling.issueWidth > 1 && (partition.asleep & only(warp.member)) != 0 && warp.wakesAt <= now &&
      pipes_.acceptsFrom(program_.operationOf(program_.instructions[warp.next]), partition.index) <= now;
  if (dualIssues) {
    partition.asleep &= ~only(warp.member);
    issue(partition, warp, now);
  }
}

void Simulator::wake(Partition& partition, Cycle now) {
  partition.firstWake = kNever;
  forEachIn(partition.asleep, [&](int member) {
    const Warp& warp = partition.warps[member];
    if (warp.wakesAt > now) {
      partition.firstWake = std::min(partition.firstWake, warp.wakesAt);
      return;
    }
    const int operation = program_.instructions[warp.next].operation;
    partition.asleep &= ~only(member);
    partition.awaiting[operation] |= only(member);
    partition.wanted |= only(operation);
  });
}

void Simulator::idle(Partition& partition, Cycle now, WarpSet eligible, Cycle firstAccept) {
  // Another partition may take a shared pipe or open a barrier meanwhile, so those cycles go one at a time.
  const bool mayChange =
      eligible != 0 || (partition.wanted != 0 &&
                        std::ranges::any_of(blocks_, [](const Block& block) { return !block.waiting.empty(); }));
  partition.nextEvent = mayChange ? now + 1 : std::min(firstAccept, partition.firstWake);
  if (partition.wanted == 0) return;
  countThrottled(partition, eligible, now, partition.nextEvent);
  const WarpState held = now < partition.dispatchesFrom ? WarpState::DispatchStall : WarpState::NotSelected;
  spend(partition, eligible, held, now, partition.nextEvent);
}

void Simulator::countThrottled(Partition& partition, WarpSet eligible, Cycle now, Cycle end) {
  forEachIn(partition.wanted, [&](int operation) {
    spend(partition, partition.awaiting[operation] & ~eligible, stalls_[operation].forRoom, now, end);
  });
}

void Simulator::issue(Partition& partition, Warp& warp, Cycle now) {
  const Instruction& instruction = program_.instructions[warp.next];
  const Operation& operation = program_.operationOf(instruction);
  const RegisterFile::Outcome reads = partition.registers.read(instruction, warp.id, now);
  if (reads.stall > 0) partition.dispatchesFrom = now + 1 + reads.stall;
  const Booking booking = pipes_.book(operation, instruction.memory, partition.index, now);
  results_.of(warp.id, warp.next, warp.iteration) = {booking.start + booking.busy, booking.result};
  totals_.finishes[warp.id] = std::max(totals_.finishes[warp.id], booking.result);
  if (recorder_ != nullptr) {
    recorder_->issued({.cycle = static_cast<std::uint32_t>(now),
                       .instruction = static_cast<std::uint16_t>(warp.next),
                       .warp = static_cast<std::uint8_t>(warp.id),
                       .bankConflicts = static_cast<std::uint8_t>(reads.conflicts),
                       .reuseHits = static_cast<std::uint8_t>(reads.reuseHits)},
                      booking, operation);
  }

  const int iteration = warp.iteration;
  const bool goesOn = advance(warp);
  // A mix has no loop branch, but a real loop hands the scheduler to another warp there.
  partition.picker.issued(warp.member, now, instruction.yields || warp.iteration != iteration);
  if (!goesOn) {
    finish(warp);
    return;
  }
  warp.wakesAt = now + std::max(instruction.stall, instruction.takenBranch ? arch_.timing.takenBranch : 0);
  spend(warp, WarpState::Wait, now + instruction.stall);
  spend(warp, WarpState::BranchResolving, warp.wakesAt);
  if (operation.kind->behaviour == Behaviour::Barrier) {
    arriveAtBarrier(warp, booking.result);
  } else {
    sleepUntilReady(partition, warp);
  }
}

bool Simulator::advance(Warp& warp) {
  do {
    if (++warp.next == std::ssize(program_.instructions)) {
      warp.next = 0;
      if (++warp.iteration == iterations_) return false;
    }
  } while (program_.lanesOf(program_.instructions[warp.next], warp.id) == 0);
  return true;
}

void Simulator::sleepUntilReady(Partition& partition, Warp& warp) {
  if (const auto& dependencies = program_.instructions[warp.next].dependencies; !dependencies.empty()) {
    PerState<Cycle> until{};
    for (const Dependency& dependency : dependencies) {
      const Results::Times& times =
          results_.of(warp.id, dependency.producer, warp.iteration - dependency.iterationsBack);
      if (times.result == 0) continue;
      Cycle& end = until[static_cast<int>(stalls_[program_.instructions[dependency.producer].operation].forResult)];
      end = std::max(end, (dependency.untilRead ? times.read : times.result) + dependency.extraCycles);
    }
    for (const WarpState state : {WarpState::LongScoreboard, WarpState::ShortScoreboard, WarpState::Wait}) {
      spend(warp, state, until[static_cast<int>(state)]);
      warp.wakesAt = std::max(warp.wakesAt, until[static_cast<int>(state)]);
    }
  }
  partition.asleep |= only(warp.member);
  partition.firstWake = std::min(partition.firstWake, warp.wakesAt);
}

void Simulator::arriveAtBarrier(const Warp& warp, Cycle releaseAt) {
  Block& block = blocks_[warp.id / program_.warpsPerBlock];
  block.waiting.push_back(warp.id);
  block.releaseAt = std::max(block.releaseAt, releaseAt);
  releaseIfComplete(block);
}

void Simulator::releaseIfComplete(Block& block) {
  if (std::ssize(block.waiting) < block.running) return;
  for (const int id : block.waiting) {
    Partition& partition = partitions_[id % partitions_.size()];
    Warp& warp = partition.warps[id / partitions_.size()];
    // Its partition may already have counted cycles ahead for its other warps.
    const Cycle earliest = partition.wanted != 0 ? partition.nextEvent : 0;
    warp.wakesAt = std::max({warp.wakesAt, block.releaseAt, earliest});
    spend(warp, WarpState::Barrier, warp.wakesAt);
    sleepUntilReady(partition, warp);
    partition.nextEvent = std::min(partition.nextEvent, warp.wakesAt);
  }
  block.waiting.clear();
}

void Simulator::finish(const Warp& warp) {
  --running_;
  Block& block = blocks_[warp.id / program_.warpsPerBlock];
  --block.running;
  block.releaseAt = std::max(block.releaseAt, warp.accounted);
  releaseIfComplete(block);
}

void Simulator::spend(Warp& warp, WarpState state, Cycle end) {
  if (end <= warp.accounted) return;
  totals_.warpCycles[static_cast<int>(state)] += end - warp.accounted;
  warp.accounted = end;
  if (recorder_ != nullptr) recorder_->stateUntil(warp.id, state, end);
}

void Simulator::spend(Partition& partition, WarpSet warps, WarpState state, Cycle now, Cycle end) {
  totals_.warpCycles[static_cast<int>(state)] += std::popcount(warps) * (end - now);
  if (recorder_ == nullptr) return;
  forEachIn(warps, [&](int member) { recorder_->stateUntil(partition.warps[member].id, state, end); });
}

}  // namespace warpslot
