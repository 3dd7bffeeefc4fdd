#pragma once

// The arithmetic of lesson files:
//
//   cycles(warps = 4) / cycles          a quantity, under the step's scenario or with settings changed
//   100 * busy('FP32 + IMAD', chip = 2) some quantities are about something; `chip` is a place or a name
//   cycles(paths = 2) == 2 * cycles     a claim

#include <functional>
#include <string>

#include "core/lessons/quantities.h"

namespace warpslot {

using Formula = std::function<double(const Scenario&, OutcomeCache&)>;

/// Refuses bad syntax and unknown names, with no simulation. The formula refuses a value that is not finite.
Formula parseFormula(std::string_view text);

/// Two formulas compared by <, >, == (within 1%) or ~ (within 10%).
class Claim {
 public:
  explicit Claim(std::string_view text);

  /// The claim with the values of both sides; empty when it holds.
  std::string whyFalse(const Scenario& scenario, OutcomeCache& cache) const;

 private:
  std::string text_;
  std::string relation_;
  Formula left_;
  Formula right_;
};

}  // namespace warpslot
