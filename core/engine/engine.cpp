#include "core/engine/engine.h"

#include "core/engine/simulator.h"

namespace warpslot {

Totals run(const Chip& chip, const Program& program, Policy policy, int iterations) {
  return Simulator(chip, program, policy, iterations, nullptr).run();
}

Trace record(const Chip& chip, std::shared_ptr<const Program> program, Policy policy, int iterations, Cycle maxCycles) {
  Trace trace{.chip = chip, .program = std::move(program), .iterations = iterations};
  Recorder recorder(trace, maxCycles);
  Totals totals = Simulator(chip, *trace.program, policy, iterations, &recorder).run();
  trace.truncated = totals.cycles >= maxCycles;
  trace.cycles = std::min(totals.cycles, maxCycles);
  trace.finishes = std::move(totals.finishes);
  for (auto& states : trace.states) states.shrink_to_fit();
  return trace;
}

}  // namespace warpslot
