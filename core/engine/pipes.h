#pragma once

#include <algorithm>
#include <vector>

#include "core/engine/calendar.h"
#include "core/engine/memory_system.h"
#include "core/program/program.h"
#include "core/trace/trace.h"

namespace warpslot {

struct Booking {
  int pipe = 0;
  int busy = 0;
  Cycle start = 0;
  Cycle fedAt = -1;  ///< when it goes on to the pipe that this one feeds
  Cycle result = 0;
  MemoryLevel level = MemoryLevel::L1;
};

/// When each pipe of the SM is free, and the queues in front of those with variable latency.
/// Queues are first in, first out, so an instruction's whole future is known when it issues.
class Pipes {
 public:
  explicit Pipes(const Chip& chip);

  /// The first cycle in which the partition could issue this operation.
  Cycle acceptsFrom(const Operation& operation, int partition) const {
    Cycle from = acceptsFrom(operation.pipes.front(), partition);
    for (std::size_t i = 1; i < operation.pipes.size(); ++i) {
      const Cycle other = acceptsFrom(operation.pipes[i], partition);
      from = operation.together ? std::max(from, other) : std::min(from, other);
    }
    return from;
  }

  Booking book(const Operation& operation, const MemoryAccess& access, int partition, Cycle now);

  const std::vector<std::int64_t>& busyCycles() const { return busyCycles_; }
  const MemorySystem& memory() const { return memory_; }

 private:
  /// One partition's way into one pipe.
  struct Port {
    int unit = 0;               ///< into freeAt_
    std::vector<Cycle> starts;  ///< of the last instructions queued, as a ring
    std::size_t oldest = 0;
  };

  Port& portOf(int pipe, int partition) { return ports_[pipe * kMaxPartitions + partition]; }
  Cycle acceptsFrom(int pipe, int partition) const {
    const Port& port = ports_[pipe * kMaxPartitions + partition];
    return port.starts.empty() ? freeAt_[port.unit] : port.starts[port.oldest];
  }
  void hold(int pipe, int partition, Cycle start, int cycles);
  void serveFromMemory(const Operation& operation, const MemoryAccess& access, int partition, Cycle now,
                       Booking& booking);

  const Architecture& arch_;
  MemorySystem memory_;
  std::vector<Port> ports_;
  std::vector<Cycle> freeAt_;
  std::vector<Calendar> calendars_;
  std::vector<std::int64_t> busyCycles_;
};

}  // namespace warpslot
