#include "core/engine/recorder.h"

namespace warpslot {

Recorder::Recorder(Trace& trace, Cycle maxCycles) : trace_(trace), maxCycles_(maxCycles) {
  current_.fill(WarpState::Finished);
  trace.issues.resize(trace.partitions());
  trace.states.resize(trace.program->warps);
  for (int pipe = 0; pipe < std::ssize(trace.arch().pipes); ++pipe) {
    trace.occupations.emplace_back(trace.arch().instancesOf(pipe));
  }
}

void Recorder::enter(int partition, int member, WarpState state, Cycle cycle) {
  const int warp = member * trace_.partitions() + partition;
  auto& states = trace_.states[warp];
  if (const Cycle end = std::min(cycle, maxCycles_); end > std::ssize(states)) states.resize(end, current_[warp]);
  in_[partition][static_cast<int>(current_[warp])] &= ~only(member);
  in_[partition][static_cast<int>(state)] |= only(member);
  current_[warp] = state;
}

void Recorder::close() {
  for (int warp = 0; warp < trace_.program->warps; ++warp) {
    if (current_[warp] != WarpState::Finished) trace_.states[warp].resize(maxCycles_, current_[warp]);
    trace_.states[warp].shrink_to_fit();
  }
}

void Recorder::issued(Issue issue, const Booking& booking, const Operation& operation) {
  const auto packed = [](Cycle cycles) { return static_cast<std::uint16_t>(std::min<Cycle>(cycles, UINT16_MAX)); };
  issue.pipe = booking.pipe;
  issue.queued = packed(booking.start - issue.cycle);
  issue.busy = packed(booking.busy);
  issue.latency = packed(booking.result - issue.cycle);
  issue.level = booking.level;

  const int partition = trace_.partitionOf(issue.warp);
  const auto occupy = [&](int pipe, Cycle start) {
    auto& list = trace_.occupations[pipe][trace_.arch().pipes[pipe].shared ? 0 : partition];
    auto place = list.end();
    while (place != list.begin() && (place - 1)->start > start) --place;
    list.insert(place, {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(trace_.issues[partition].size()),
                        static_cast<std::uint32_t>(partition)});
  };
  for (const int pipe : operation.pipes) {
    if (operation.together || pipe == booking.pipe) occupy(pipe, booking.start);
  }
  if (booking.fed) occupy(trace_.arch().pipes[booking.pipe].feeds, booking.start);
  trace_.issues[partition].push_back(issue);
}

}  // namespace warpslot
