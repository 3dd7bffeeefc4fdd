#include "core/engine/recorder.h"

namespace warpslot {

Recorder::Recorder(Trace& trace, Cycle maxCycles) : trace_(trace), maxCycles_(maxCycles) {
  trace.issues.resize(trace.partitions());
  trace.states.resize(trace.program->warps);
  for (int pipe = 0; pipe < std::ssize(trace.arch().pipes); ++pipe) {
    trace.occupations.emplace_back(trace.arch().instancesOf(pipe));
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
  if (booking.fedAt >= 0) occupy(trace_.arch().pipes[booking.pipe].feeds, booking.fedAt);
  trace_.issues[partition].push_back(issue);
}

}  // namespace warpslot
