#include "core/scenario/parameters.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace warpslot {
namespace {

struct Range {
  int low;
  int sliderHigh;
  int high = sliderHigh;
};

/// `field` returns a reference to the number, for a const or a mutable scenario.
template <typename Field>
Parameter parameter(ParameterGroup group, std::string id, std::string label, std::string about, Range range,
                    Field field, bool mixOnly = false) {
  return {std::move(id),
          std::move(label),
          std::move(about),
          group,
          range.low,
          range.high,
          range.sliderHigh,
          [field](const Scenario& scenario) { return field(scenario); },
          [field](Scenario& scenario, int value) { field(scenario) = value; },
          mixOnly};
}

void setIntShare(Scenario& scenario, int percent) {
  Mix& mix = scenario.mix;
  // A short mix is lengthened as a whole, so that it can take every share.
  if (const int both = mix[WorkClass::Fp32] + mix[WorkClass::Int32]; both > 0 && both < 100) {
    for (int& count : mix.counts) count = std::min(count * ((99 + both) / both), kMaxClassCount);
  }
  const int both = std::clamp(mix[WorkClass::Fp32] + mix[WorkClass::Int32], 100, kMaxClassCount);
  mix[WorkClass::Int32] = (both * percent + 50) / 100;
  mix[WorkClass::Fp32] = both - mix[WorkClass::Int32];
}

std::vector<Parameter> makeParameters() {
  using enum ParameterGroup;
  std::vector<Parameter> all;
  for (int i = 0; i < kMixClasses; ++i) {
    const WorkClassInfo& info = infoOf(static_cast<WorkClass>(i));
    all.push_back(parameter(
        Mix, std::string(info.id), std::string(info.label), std::string(info.about),
        {0, 128, kMaxClassCount}, [i](auto& s) -> auto& { return s.mix.counts[i]; }, true));
  }
  all.insert(
      all.end(),
      {
          parameter(
              Parallelism, "warps", "Warps on the SM", "Resident warps, dealt out to the partitions in turn",
              {1, kMaxWarps}, [](auto& s) -> auto& { return s.warps; }),
          parameter(
              Parallelism, "ilp", "Independent chains (ILP)", "Each class goes round this many dependency chains",
              {1, 16, kMaxIlp}, [](auto& s) -> auto& { return s.ilp; }, true),
          parameter(
              Memory, "shared-stride", "Shared-memory stride", "Elements between neighbouring lanes; 0 is a broadcast",
              {0, 33, kMaxStride}, [](auto& s) -> auto& { return s.memory().shared.stride; }),
          parameter(
              Memory, "global-stride", "Global-memory stride", "Elements between neighbouring lanes; 0 is a broadcast",
              {0, 32, kMaxStride}, [](auto& s) -> auto& { return s.memory().global.stride; }),
          parameter(
              Memory, "l1-hit", "L1 hit rate, %", "Share of global accesses that L1 serves", {0, 100},
              [](auto& s) -> auto& { return s.memory().l1HitPercent; }),
          parameter(
              Memory, "l2-hit", "L2 hit rate, %", "Share of L1's misses that L2 serves", {0, 100},
              [](auto& s) -> auto& { return s.memory().l2HitPercent; }),
          parameter(
              Machine, "schedulers", "Schedulers", "Textbook machine: partitions, each with a scheduler and a pipe",
              {1, 4, kMaxPartitions}, [](auto& s) -> auto& { return s.machine.schedulers; }),
          parameter(
              Machine, "issue-width", "Issue width", "Textbook machine: 2 lets arithmetic and a load issue together",
              {1, 2}, [](auto& s) -> auto& { return s.machine.issueWidth; }),
          parameter(
              Machine, "lanes", "Lanes in the pipe", "Textbook machine: a warp holds the pipe for 32 / lanes cycles",
              {1, kWarpSize}, [](auto& s) -> auto& { return s.machine.lanes; }),
          parameter(
              Machine, "latency", "Latency, cycles",
              "Textbook machine: from issue until a dependent instruction may issue", {1, 32, 10'000},
              [](auto& s) -> auto& { return s.machine.latency; }),
          parameter(
              Machine, "memory-latency", "Memory latency, cycles", "Textbook machine: the latency of a global load",
              {1, 400, 10'000}, [](auto& s) -> auto& { return s.machine.memoryLatency; }),
          {"int-share", "INT32 share, %", "INT32 as a share of FP32 and INT32 together", Derived, 0, 100, 100,
           [](const Scenario& s) { return static_cast<int>(std::lround(intSharePercent(s.mix))); }, setIntShare, true},
      });
  return all;
}

}  // namespace

std::string Parameter::key() const {
  std::string text = id;
  std::ranges::replace(text, '-', '_');
  return text;
}

const std::vector<Parameter>& allParameters() {
  static const std::vector<Parameter> parameters = makeParameters();
  return parameters;
}

const Parameter& findParameter(std::string_view id) {
  std::vector<std::string> ids;
  for (const Parameter& parameter : allParameters()) ids.push_back(parameter.id);
  std::string wanted(id);
  std::ranges::replace(wanted, '_', '-');
  return allParameters()[chooseName("setting", wanted, ids)];
}

double intSharePercent(const Mix& mix) {
  const int both = mix[WorkClass::Fp32] + mix[WorkClass::Int32];
  return both == 0 ? 0 : 100.0 * mix[WorkClass::Int32] / both;
}

}  // namespace warpslot
