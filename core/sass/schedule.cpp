#include "core/sass/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "core/base/text.h"

namespace warpslot {
namespace {

/// For each scoreboard, how many of its latest events an instruction lets stay outstanding; -1 for all of them.
std::array<int, kScoreboards> toleranceOf(const SassInstruction& instruction) {
  std::array<int, kScoreboards> tolerated{};
  for (int board = 0; board < kScoreboards; ++board) {
    tolerated[board] = (instruction.control->waitMask >> board & 1) != 0 ? 0 : -1;
  }
  if (instruction.form->base == "DEPBAR" && instruction.operands.size() >= 2 &&
      instruction.operands[0].starts_with("SB")) {
    const auto board = parseInteger(instruction.operands[0].substr(2));
    const auto count = parseInteger(instruction.operands[1], 16);
    if (board && count && *board >= 0 && *board < kScoreboards && *count >= 0 && *count < 64) {
      tolerated[*board] = static_cast<int>(*count);
    }
  }
  return tolerated;
}

/// Waiting on a scoreboard is waiting for everything that has raised it since the last wait. A few laps of the loop
/// bring that into steady state.
void linkScoreboards(const Kernel& kernel, const Path& path, Program& program) {
  struct Event {
    int producer;
    int lap;
    bool onRead;
  };
  constexpr int laps = 4;
  std::array<std::deque<Event>, kScoreboards> outstanding;
  for (int lap = 1; lap <= laps; ++lap) {
    for (int i = 0; i < std::ssize(path.steps); ++i) {
      const SassInstruction& source = kernel.instructions[path.steps[i].instruction];
      const auto tolerated = toleranceOf(source);
      for (int board = 0; board < kScoreboards; ++board) {
        for (auto& events = outstanding[board]; tolerated[board] >= 0 && std::ssize(events) > tolerated[board];
             events.pop_front()) {
          const Event& event = events.front();
          if (lap == laps)
            program.instructions[i].dependencies.push_back({event.producer, lap - event.lap, 0, event.onRead});
        }
      }
      if (source.control->readScoreboard >= 0) outstanding[source.control->readScoreboard].push_back({i, lap, true});
      if (source.control->writeScoreboard >= 0) outstanding[source.control->writeScoreboard].push_back({i, lap, false});
    }
  }
}

/// A branch to the end of a line of instructions runs out of them before the next line has come.
void delayFetches(const Kernel& kernel, const Path& path, const Timing& timing, Program& program) {
  const int length = static_cast<int>(path.steps.size());
  for (int branch = 0; branch < length; ++branch) {
    if (!path.steps[branch].taken) continue;
    if (branch == length - 1 && timing.nearInstructions > 0 && length > timing.nearInstructions) {
      program.instructions[branch].fetchDelay = timing.farBranch;
    }
    if (!kernel.hasAddresses || timing.fetchLine == 0) continue;
    int delay = timing.nextLineDelay;
    for (int i = (branch + 1) % length; !path.steps[i].taken; i = (i + 1) % length) {
      delay -= std::max(program.instructions[i].stall, 1);
      if (delay <= 0) break;
      if ((kernel.instructions[path.steps[i].instruction].address / kInstructionBytes + 1) % timing.fetchLine == 0) {
        program.instructions[i].fetchDelay = delay;
        break;
      }
    }
  }
}

}  // namespace

void scheduleByControlFields(const Kernel& kernel, const Path& path, const Architecture& arch, Program& program) {
  for (std::size_t i = 0; i < path.steps.size(); ++i) {
    Instruction& instruction = program.instructions[i];
    const ControlFields& control = *kernel.instructions[path.steps[i].instruction].control;
    instruction.stall = control.stall;
    instruction.yields = control.yields;
    instruction.dependencies.clear();
  }
  linkScoreboards(kernel, path, program);
  delayFetches(kernel, path, arch.timing, program);
  if (const int cached = arch.timing.cachedInstructions; cached > 0 && std::ssize(path.steps) > cached) {
    program.warnings.push_back(
        fmt::format("The loop is longer than the {} instructions that the instruction cache holds. Its misses are not "
                    "modelled; with few warps they can double the time.",
                    grouped(cached)));
  }
}

}  // namespace warpslot
