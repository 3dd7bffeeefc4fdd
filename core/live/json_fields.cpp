#include "core/live/json_fields.h"

#include <cmath>

#include "core/base/text.h"

namespace warpslot {
namespace {

const LiveJson& anyFieldOf(const LiveJson& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end()) refuse("'{}' is missing", key);
  return *found;
}

}  // namespace

const LiveJson& fieldOf(const LiveJson& object, const char* key, LiveJson::value_t type) {
  const LiveJson& field = anyFieldOf(object, key);
  if (field.type() != type) refuse("'{}' must be a JSON {}", key, LiveJson(type).type_name());
  return field;
}

const std::string& textIn(const LiveJson& object, const char* key) {
  return fieldOf(object, key, LiveJson::value_t::string).get_ref<const std::string&>();
}

std::vector<std::string> textsIn(const LiveJson& object, const char* key) {
  std::vector<std::string> texts;
  for (const LiveJson& item : arrayIn(object, key)) {
    if (!item.is_string()) refuse("'{}' must hold only strings", key);
    texts.push_back(item.get<std::string>());
  }
  return texts;
}

double numberOf(const LiveJson& value, std::string_view what, double low, double high) {
  if (!value.is_number() || value.get<double>() < low || value.get<double>() > high) {
    refuse("'{}' must be a number from {:g} to {:g}", what, low, high);
  }
  return value.get<double>();
}

int integerOf(const LiveJson& value, std::string_view what, int low, int high) {
  const double number = numberOf(value, what, low, high);
  if (number != std::floor(number)) refuse("'{}' must be a whole number", what);
  return static_cast<int>(number);
}

double numberIn(const LiveJson& object, const char* key, double low, double high) {
  return numberOf(anyFieldOf(object, key), key, low, high);
}

int integerIn(const LiveJson& object, const char* key, int low, int high) {
  return integerOf(anyFieldOf(object, key), key, low, high);
}

LiveJson parseJson(std::string_view text) {
  static constexpr int deepest = 16;
  const auto checkDepth = [](int depth, LiveJson::parse_event_t, LiveJson&) {
    if (depth > deepest) refuse("it is nested more than {} deep", deepest);
    return true;
  };
  try {
    return LiveJson::parse(text, checkDepth);
  } catch (const LiveJson::exception& error) {
    const std::string_view what = error.what();
    const std::string_view cause = what.substr(what.find(' ') + 1);
    refuse("it is cut short or is not JSON: {}",
           cause.substr(0, std::min(cause.find("; last read"), std::size_t{160})));
  }
}

std::string oneLine(const LiveJson& json) {
  return json.dump(-1, ' ', false, LiveJson::error_handler_t::replace);
}

LiveJson jsonOf(const GpuInfo& gpu) {
  return {{"index", gpu.index},
          {"name", gpu.name},
          {"target", gpu.target},
          {"driver", gpu.driver},
          {"sms", gpu.sms},
          {"max_warps", gpu.warps},
          {"megahertz", gpu.megahertz},
          {"gigabytes_per_second", std::round(gpu.gigabytesPerSecond)},
          {"l2_bytes", gpu.l2Bytes}};
}

GpuInfo gpuFrom(const LiveJson& json) {
  GpuInfo gpu{integerIn(json, "index", 0, 1000),
              textIn(json, "name"),
              textIn(json, "target"),
              textIn(json, "driver"),
              integerIn(json, "sms", 1, 1000),
              integerIn(json, "max_warps", 1, kMaxWarps),
              integerIn(json, "megahertz", 1, 10'000),
              numberIn(json, "gigabytes_per_second", 1, 100'000),
              static_cast<std::int64_t>(numberIn(json, "l2_bytes", 0, 1e10))};
  if (targetNumber(gpu.target) == 0) refuse("'{}' is no target such as sm_90", excerpt(gpu.target));
  constexpr std::size_t longestName = 256;
  if (std::max(gpu.name.size(), gpu.driver.size()) > longestName)
    refuse("the name of the GPU or its driver is too long");
  return gpu;
}

}  // namespace warpslot
