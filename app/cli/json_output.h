#pragma once

#include <nlohmann/json.hpp>

#include "core/scenario/outcome.h"

namespace warpslot {

using Json = nlohmann::ordered_json;

/// The keys of `simulate --json`.
Json toJson(const Outcome& outcome);
void printJson(const Json& json);

}  // namespace warpslot
