#pragma once

#include <limits>
#include <vector>

#include "core/engine/engine.h"
#include "core/engine/pipes.h"
#include "core/engine/policy.h"
#include "core/engine/recorder.h"
#include "core/engine/register_file.h"
#include "core/engine/results.h"

namespace warpslot {

/// One run of one SM. Cycles in which nothing can change are counted in bulk.
class Simulator {
 public:
  /// `recorder` may be null.
  Simulator(const Chip& chip, const Program& program, Policy policy, int iterations, Recorder* recorder);

  Totals run();

 private:
  static constexpr Cycle kNever = std::numeric_limits<Cycle>::max();

  struct Warp {
    int id = 0;
    int member = 0;  ///< its place in its partition
    int next = -1;   ///< instruction
    int iteration = 0;
    Cycle accounted = 0;  ///< its states are known up to here
    Cycle wakesAt = 0;
  };

  struct Partition {
    int index;
    WarpPicker picker;
    RegisterFile registers;
    std::vector<WarpSet> awaiting;  ///< for each operation, the awake warps that want it
    std::uint64_t wanted = 0;       ///< a bit for each operation that someone awaits
    WarpSet asleep = 0;
    Cycle firstWake = kNever;
    Cycle issuesFrom = 0;
    Cycle dispatchesFrom = 0;
    Cycle nextEvent = 0;
    std::vector<Warp> warps;
  };

  struct Block {
    int running = 0;
    std::vector<int> waiting;
    Cycle releaseAt = 0;
  };

  /// How warps wait on an operation: for its result, and for room to issue it.
  struct Stalls {
    WarpState forResult;
    WarpState forRoom;
  };

  void step(Partition& partition, Cycle now);
  void wake(Partition& partition, Cycle now);
  void idle(Partition& partition, Cycle now, WarpSet eligible, Cycle firstAccept);
  void countThrottled(Partition& partition, WarpSet eligible, Cycle now, Cycle end);
  void issue(Partition& partition, Warp& warp, Cycle now);
  bool advance(Warp& warp);
  void sleepUntilReady(Partition& partition, Warp& warp);
  void arriveAtBarrier(const Warp& warp, Cycle releaseAt);
  void releaseIfComplete(Block& block);
  void finish(const Warp& warp);

  void spend(Warp& warp, WarpState state, Cycle end);
  void spend(Partition& partition, WarpSet warps, WarpState state, Cycle now, Cycle end);

  const Architecture& arch_;
  const Program& program_;
  const int iterations_;
  Recorder* recorder_;
  Pipes pipes_;
  Results results_;
  std::vector<Stalls> stalls_;
  std::vector<Partition> partitions_;
  std::vector<Block> blocks_;
  int running_ = 0;
  Totals totals_;
};

}  // namespace warpslot
