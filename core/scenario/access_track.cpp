#include "core/scenario/access_track.h"

#include <algorithm>

#include "core/sass/memory_lines.h"
#include "core/scenario/library.h"

namespace warpslot {

AccessTrack::AccessTrack(const Scenario& scenario, const Trace& trace, Behaviour behaviour)
    : trace_(trace), behaviour_(behaviour) {
  const bool shared = behaviour == Behaviour::SharedMemory;
  const MemorySettings& memory = scenario.memory();
  usual_ = {shared ? memory.shared : memory.global, memory.l1HitPercent, memory.l2HitPercent};
  usual_.caption = fmt::format("The workload has no {} loads. One would take", shared ? "shared" : "global");
  for (const Operation& operation : trace.program->operations) {
    if (operation.kind->behaviour != behaviour || pipe_ >= 0) continue;
    const int fed = trace.arch().pipes[operation.pipes.front()].feeds;
    pipe_ = fed >= 0 ? fed : operation.pipes.front();
  }
  if (scenario.source == Source::Mix) return;
  const Scenario own = retargeted(scenario, trace.arch());
  const Kernel& kernel = own.listing.kernel();
  for (const MemoryLine& line : memoryLinesOf(kernel, pathThrough(kernel, own.path), own.memory())) {
    if (line.isShared() != shared) continue;
    lines_[line.line] = {line.pattern(), line.settings.l1HitPercent, line.settings.l2HitPercent};
  }
}

const Occupation* AccessTrack::find(Cycle cycle, int line) const {
  if (pipe_ < 0) return nullptr;
  const auto& held = trace_.occupationsOf(pipe_, 0);
  const auto wanted = [&](const Occupation& occupation) {
    const Instruction& instruction = trace_.instructionOf(trace_.issueOf(occupation));
    return trace_.program->operationOf(instruction).kind->behaviour == behaviour_ &&
           (!lines_.contains(line) || instruction.line == line);
  };
  const auto later = std::ranges::upper_bound(held, cycle, {}, &Occupation::start);
  if (const auto last = std::find_if(std::reverse_iterator(later), held.rend(), wanted); last != held.rend())
    return &*last;
  const auto first = std::find_if(later, held.end(), wanted);
  return first == held.end() ? nullptr : &*first;
}

ShownAccess AccessTrack::at(Cycle cycle, int line) const {
  const Occupation* occupation = find(cycle, line);
  if (occupation == nullptr) return usual_;
  const Issue& issue = trace_.issueOf(*occupation);
  const Instruction& instruction = trace_.instructionOf(issue);
  const auto own = lines_.find(instruction.line);
  ShownAccess access = own == lines_.end() ? usual_ : own->second;
  access.lanes = trace_.program->lanesOf(instruction, issue.warp);
  access.issue = &issue;
  access.line = instruction.line;
  const Cycle start = occupation->start;
  const Cycle end = trace_.endOf(*occupation, pipe_);
  if (cycle >= start && cycle < end)
    access.pass = static_cast<int>((cycle - start) * instruction.memory.passes / (end - start));
  access.underWay = cycle >= start && cycle < issue.result();
  access.caption = fmt::format("{} of warp {}{} takes", instruction.line > 0 ? instruction.opcode : instruction.text,
                               issue.warp, instruction.line > 0 ? fmt::format(", line {},", instruction.line) : "");
  return access;
}

int AccessTrack::mostBankPasses() const {
  int most = lines_.empty() ? bankPasses(usual_.pattern) : 1;
  for (const auto& [line, access] : lines_) most = std::max(most, bankPasses(access.pattern));
  return most;
}

}  // namespace warpslot
