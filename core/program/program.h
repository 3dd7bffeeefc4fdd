#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/arch/architecture.h"

namespace warpslot {

inline constexpr int kMaxInstructions = 60'000;

using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

/// An earlier instruction of the same warp that must finish first. Registers and the compiler's scoreboards both
/// come down to these, so the engine knows neither.
struct Dependency {
  int producer = 0;
  int iterationsBack = 0;
  int extraCycles = 0;
  bool untilRead = false;  ///< waits only until the producer has read its sources

  bool operator==(const Dependency&) const = default;
};

/// A source in the banked register file.
struct RegisterRead {
  int number = 0;
  int width = 1;       ///< consecutive registers
  int slot = 0;        ///< operand position: 0, 1 or 2
  bool reuse = false;  ///< kept in the reuse cache for the next instruction
};

/// What one warp's load or store asks of memory.
struct MemoryAccess {
  int passes = 1;   ///< bank passes, or 128-byte lines
  int sectors = 0;  ///< 32-byte sectors of global memory
  int l1HitPercent = 100;
  int l2HitPercent = 100;  ///< of those that miss L1
  int extraLatency = 0;    ///< beyond that of its passes; may be negative
  int dramSectors = 0;     ///< with the neighbours that DRAM sends along
};

struct Instruction {
  std::string opcode;
  std::string text;
  int line = 0;  ///< in the listing; 0 for a mix
  WorkClass workClass = WorkClass::Control;
  int operation = 0;  ///< into Program::operations
  int laneGroup = 0;  ///< into Program::laneGroups
  std::vector<Dependency> dependencies;

  int stall = 0;  ///< cycles before the warp may issue again; 0 allows dual issue
  bool yields = false;
  bool takenBranch = false;
  int fetchDelay = 0;  ///< cycles that the next instruction then takes to arrive

  // Empty where register banks are not modelled.
  std::vector<RegisterRead> reads;
  std::vector<int> writes;

  MemoryAccess memory;
};

/// The active lanes of each warp. A warp with none skips the instruction.
using LaneGroup = std::array<LaneMask, kMaxWarps>;

/// One iteration of the loop that every warp runs, prepared for one architecture.
struct Program {
  std::vector<Instruction> instructions;
  std::vector<Operation> operations;
  std::vector<LaneGroup> laneGroups;
  int warps = 1;
  int warpsPerBlock = kMaxWarps;  ///< those that a barrier holds together
  bool compiled = false;          ///< stalls and yields are the compiler's own
  std::vector<std::string> warnings;

  const Operation& operationOf(const Instruction& instruction) const { return operations[instruction.operation]; }
  LaneMask lanesOf(const Instruction& instruction, int warp) const { return laneGroups[instruction.laneGroup][warp]; }
  /// Instructions in one iteration of this warp.
  int lengthFor(int warp) const;
};

}  // namespace warpslot
