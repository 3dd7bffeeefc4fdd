#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "core/base/error.h"
#include "core/live/gpu_info.h"

namespace warpslot {

using LiveJson = nlohmann::ordered_json;

/// Each refuses a key that is missing or has the wrong kind of value, by name.
const LiveJson& fieldOf(const LiveJson& object, const char* key, LiveJson::value_t type);
const std::string& textIn(const LiveJson& object, const char* key);
std::vector<std::string> textsIn(const LiveJson& object, const char* key);
double numberOf(const LiveJson& value, std::string_view what, double low, double high);
int integerOf(const LiveJson& value, std::string_view what, int low, int high);
double numberIn(const LiveJson& object, const char* key, double low, double high);
int integerIn(const LiveJson& object, const char* key, int low, int high);

inline const LiveJson& arrayIn(const LiveJson& object, const char* key) {
  return fieldOf(object, key, LiveJson::value_t::array);
}
inline const LiveJson& objectIn(const LiveJson& object, const char* key) {
  return fieldOf(object, key, LiveJson::value_t::object);
}

/// Refuses what is not JSON, or is nested more deeply than any of our files.
LiveJson parseJson(std::string_view text);
std::string oneLine(const LiveJson& json);

LiveJson jsonOf(const GpuInfo& gpu);
GpuInfo gpuFrom(const LiveJson& json);

}  // namespace warpslot
