#include "core/engine/pipes.h"

namespace warpslot {

Pipes::Pipes(const Chip& chip)
    : arch_(*chip.arch),
      memory_(chip),
      ports_(arch_.pipes.size() * kMaxPartitions),
      freeAt_(ports_.size()),
      calendars_(arch_.pipes.size()),
      busyCycles_(arch_.pipes.size()) {
  for (int pipe = 0; pipe < std::ssize(arch_.pipes); ++pipe) {
    for (int partition = 0; partition < arch_.scheduling.partitions; ++partition) {
      Port& port = portOf(pipe, partition);
      port.unit = pipe * kMaxPartitions + (arch_.pipes[pipe].shared ? 0 : partition);
      port.starts.resize(arch_.pipes[pipe].queue);
    }
  }
}

Booking Pipes::book(const Operation& operation, const MemoryAccess& access, int partition, Cycle now) {
  Booking booking;
  booking.pipe = *std::ranges::find_if(operation.pipes, [&](int pipe) { return acceptsFrom(pipe, partition) <= now; });
  booking.busy = arch_.intervalOf(operation, booking.pipe);
  Port& port = portOf(booking.pipe, partition);
  booking.start = std::max(now, freeAt_[port.unit]);
  if (operation.together) {
    for (const int pipe : operation.pipes)
      booking.start = std::max(booking.start, freeAt_[portOf(pipe, partition).unit]);
  }
  booking.result = booking.start + operation.latency;
  if (!port.starts.empty()) {
    serveFromMemory(operation, access, partition, now, booking);
    port.starts[port.oldest] = booking.start;
    if (++port.oldest == port.starts.size()) port.oldest = 0;
  }
  if (operation.together) {
    for (const int pipe : operation.pipes) hold(pipe, partition, booking.start, booking.busy);
  } else {
    hold(booking.pipe, partition, booking.start, booking.busy);
  }
  return booking;
}

void Pipes::hold(int pipe, int partition, Cycle start, int cycles) {
  freeAt_[portOf(pipe, partition).unit] = start + cycles;
  busyCycles_[pipe] += cycles;
}

void Pipes::serveFromMemory(const Operation& operation, const MemoryAccess& access, int, Cycle now, Booking& booking) {
  if (access.sectors > 0) booking.start = std::max(booking.start, memory_.acceptsFrom());
  if (const int fed = arch_.pipes[booking.pipe].feeds; fed >= 0) {
    booking.start = booking.fedAt = calendars_[fed].book(booking.start, access.passes * arch_.pipes[fed].interval, now);
    busyCycles_[fed] += access.passes * arch_.pipes[fed].interval;
  } else {
    booking.busy *= access.passes;
  }
  booking.result = booking.start + operation.latency;
  if (access.sectors > 0) {
    const MemorySystem::Reply reply = memory_.request(access, booking.start);
    booking.level = reply.level;
    booking.result = std::max(booking.result, reply.result);
  }
  booking.result += (access.passes - 1) * arch_.memory.passLatency + access.extraLatency;
}

}  // namespace warpslot
