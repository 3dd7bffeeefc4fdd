#include "core/scenario/sweep.h"

#include <algorithm>

#include "core/base/text.h"

namespace warpslot {

Scenario Sweep::at(Scenario scenario, int value) const {
  if (parameter->mixOnly && scenario.source != Source::Mix)
    refuse("{} applies to a mix, not to a listing", parameter->id);
  parameter->set(scenario, value);
  return scenario;
}

Sweep parseSweep(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) refuse("a sweep reads like warps=1..32 or ilp=1,2,4, not '{}'", excerpt(text));
  Sweep sweep{&findParameter(trimmed(text.substr(0, equals)))};
  const Parameter& parameter = *sweep.parameter;
  const auto value = [&](std::string_view number) {
    return parseBounded(number, parameter.id, parameter.low, parameter.high);
  };
  for (const std::string_view term : split(text.substr(equals + 1), ",")) {
    const std::size_t dots = term.find("..");
    const std::size_t colon = dots == std::string_view::npos ? dots : term.find(':', dots);
    const int first = value(term.substr(0, dots));
    const int last = dots == std::string_view::npos ? first : value(term.substr(dots + 2, colon - dots - 2));
    const int step =
        colon == std::string_view::npos ? 1 : parseBounded(term.substr(colon + 1), "the step", 1, parameter.high);
    if (last < first) refuse("the range {} runs backwards", excerpt(term));
    for (int next = first; next <= last; next += step) sweep.values.push_back(next);
    if (sweep.values.size() > kMaxSweepPoints) refuse("a sweep may have up to {} points", grouped(kMaxSweepPoints));
  }
  if (sweep.values.empty()) refuse("the sweep over {} has no values", parameter.id);
  return sweep;
}

Sweep chartSweep(const Parameter& parameter, const Scenario& scenario) {
  int high = std::max(parameter.sliderHigh, parameter.get(scenario));
  if (parameter.id == "warps") high = warpLimit(scenario);
  constexpr int mostPoints = 64;
  const int step = high - parameter.low <= mostPoints ? 1 : (high - parameter.low) / 20;
  Sweep sweep{&parameter};
  for (int value = parameter.low; value < high; value += step) sweep.values.push_back(value);
  sweep.values.push_back(high);
  return sweep;
}

double positionOf(const Parameter& parameter, const Scenario& scenario) {
  return parameter.id == "int-share" ? intSharePercent(scenario.mix) : parameter.get(scenario);
}

std::vector<SweepCurve> sweepCurves(const Scenario& scenario, const Sweep& sweep, int effort,
                                    const std::function<bool()>& cancelled) {
  std::vector<SweepCurve> curves;
  for (const ChipChoice& choice : scenario.chips) {
    SweepCurve& curve = curves.emplace_back(SweepCurve{resolve(choice, scenario.machine)});
    for (const int value : sweep.values) {
      if (cancelled && cancelled()) return curves;
      const Scenario varied = sweep.at(scenario, value);
      if (const auto outcome = attempt([&] { return evaluate(varied, edited(curve.chip, varied.machine), effort); })) {
        curve.points.push_back({positionOf(*sweep.parameter, varied), outcome->summary});
      }
    }
  }
  return curves;
}

}  // namespace warpslot
