#pragma once

#include <filesystem>
#include <string>

#include "core/scenario/scenario.h"

namespace warpslot {

class TomlReader;

/// The format of docs/formats.md.
Scenario parseScenario(std::string_view text, const std::string& fileName);
std::string scenarioText(const Scenario& scenario);

Scenario openScenario(const std::filesystem::path& path);
void saveScenario(const Scenario& scenario, const std::filesystem::path& path);

/// Lays a table's scenario keys over `scenario`, for files that hold scenarios among other things.
void readScenario(TomlReader& table, Scenario& scenario);

}  // namespace warpslot
