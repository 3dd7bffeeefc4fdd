#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/scenario/scenario.h"

namespace warpslot {

enum class ParameterGroup { Mix, Parallelism, Memory, Machine, Derived };

/// A number of a scenario. Each is a flag, a slider, a key of the saved file and something that a sweep can vary.
struct Parameter {
  std::string id;
  std::string label;
  std::string about;
  ParameterGroup group;
  int low;
  int high;
  int sliderHigh;  ///< the number box goes on to `high`
  std::function<int(const Scenario&)> get;
  std::function<void(Scenario&, int)> set;
  bool mixOnly = false;

  /// The id with underscores, for TOML, JSON and CSV.
  std::string key() const;
};

const std::vector<Parameter>& allParameters();
/// Refuses an unknown id, with a suggestion.
const Parameter& findParameter(std::string_view id);

/// INT32 operations as a percentage of FP32 and INT32 together, unrounded.
double intSharePercent(const Mix& mix);

}  // namespace warpslot
