#include "core/scenario/verdict.h"

#include "core/base/text.h"

namespace warpslot {
namespace {

std::string cyclesFigure(double cycles) {
  return cycles < 1000 ? decimal(cycles) : grouped(std::llround(cycles));
}

Verdict singleVerdict(const Outcome& outcome) {
  const Summary& summary = outcome.summary;
  return {cyclesFigure(summary.cyclesPerIteration),
          fmt::format("cycles an iteration, for {}", counted(outcome.program->warps, "warp")),
          {fmt::format("{:.2f} of {} instructions per cycle", summary.ipc,
                       decimal(outcome.chip.arch->issueSlotsPerCycle()))},
          outcome.bottleneck.sentence};
}

Verdict comparedVerdict(const std::vector<const Outcome*>& outcomes) {
  const Outcome& subject = *outcomes.front();
  Verdict verdict{.bottlenecks = nameBottlenecks(outcomes)};
  for (const Outcome* baseline : std::span(outcomes).subspan(1)) {
    const SpeedUp gain = speedUp(subject, *baseline);
    const std::string& name = baseline->chip.shortName();
    const Product& ours = subject.chip.product;
    const Product& theirs = baseline->chip.product;
    const std::string products = subject.chip.productNamed && baseline->chip.productNamed
                                     ? ""
                                     : fmt::format("{} and {}, ", ours.name, theirs.name);
    const std::string whole = fmt::format("{:.2f}× for the whole GPU ({}{} against {} SMs, at boost clocks).",
                                          gain.perProduct, products, ours.sms, theirs.sms);
    if (verdict.figure.empty()) {
      verdict.figure = fmt::format("{:.2f}×", gain.perSmAndCycle);
      verdict.meaning = fmt::format("{} over {}, per SM and cycle", subject.chip.shortName(), name);
      verdict.details.push_back(whole);
    } else {
      verdict.details.push_back(fmt::format("Over {}: {:.2f}× per SM and cycle, {}", name, gain.perSmAndCycle, whole));
    }
  }
  return verdict;
}

}  // namespace

Verdict verdictOf(const Analysis& analysis) {
  std::vector<const Outcome*> outcomes;
  outcomes.reserve(analysis.runs.size());
  for (const ChipRun& run : analysis.runs) outcomes.push_back(&run.outcome);
  return outcomes.size() == 1 ? singleVerdict(*outcomes.front()) : comparedVerdict(outcomes);
}

std::string standingOf(const std::vector<const ChipRun*>& runs) {
  std::vector<std::string> checked;
  std::vector<std::string> unchecked;
  for (const ChipRun* run : runs) {
    const Architecture& arch = *run->outcome.chip.arch;
    auto& names = arch.checkedOnHardware ? checked : unchecked;
    if (!arch.editable && std::ranges::count(names, arch.name) == 0) names.push_back(arch.name);
  }
  std::string text = "Simulated.";
  if (!checked.empty()) text += fmt::format(" {}: checked against hardware.", listed(checked));
  if (!unchecked.empty()) text += fmt::format(" {}: not checked against hardware.", listed(unchecked));
  return text;
}

}  // namespace warpslot
