#include "views/figure/subject.h"

#include <numeric>
#include <set>

namespace warpslot {

std::vector<const ChipRun*> Subject::runs() const {
  if (run != kEvery) return {&analysis->runs[std::min<std::size_t>(run, analysis->runs.size() - 1)]};
  std::vector<const ChipRun*> all;
  all.reserve(analysis->runs.size());
  for (const ChipRun& each : analysis->runs) all.push_back(&each);
  return all;
}

std::vector<int> Subject::partitionsOf(const ChipRun& chipRun) const {
  const int count = chipRun.trace->partitions();
  if (partition != kEvery) return {std::min(partition, count - 1)};
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

const Overlay* Subject::overlayOf(const ChipRun& chipRun) const {
  return overlay && overlay->choice == chipRun.choice ? overlay.get() : nullptr;
}

Subject withSweep(Subject subject, const Sweep& sweep) {
  subject.sweep =
      std::make_shared<SweepResult>(SweepResult{sweep.parameter, sweepCurves(subject.scenario(), sweep, kQuickEffort)});
  subject.sweepStale = false;
  return subject;
}

Subject withSweep(const Subject& subject, const Parameter& parameter) {
  return withSweep(subject, chartSweep(parameter, subject.scenario()));
}

std::vector<WorkClass> Subject::classes() const {
  std::set<WorkClass> found;
  for (const ChipRun* each : runs()) {
    for (const Instruction& instruction : each->outcome.program->instructions) found.insert(instruction.workClass);
  }
  return {found.begin(), found.end()};
}

}  // namespace warpslot
