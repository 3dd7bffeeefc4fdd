#include "core/engine/policy.h"

#include <algorithm>

#include "core/base/text.h"

namespace warpslot {

const std::vector<std::string>& policyIds() {
  static const std::vector<std::string> ids{"hardware", "round-robin", "greedy-then-oldest"};
  return ids;
}

Policy parsePolicy(std::string_view name) {
  std::string id = lowered(trimmed(name));
  std::ranges::replace_if(
      id, [](char c) { return c == '_' || c == ' '; }, '-');
  if (id == "rr" || id == "lrr") return Policy::RoundRobin;
  if (id == "gto") return Policy::GreedyThenOldest;
  return static_cast<Policy>(chooseName("policy", id, policyIds()));
}

std::string_view labelOf(Policy policy) {
  constexpr std::array<std::string_view, 3> labels{"The hardware's", "Round robin", "Greedy, then oldest"};
  return labels[static_cast<std::size_t>(policy)];
}

}  // namespace warpslot
