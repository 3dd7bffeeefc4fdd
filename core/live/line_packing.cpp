#include "core/live/line_packing.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/program/program.h"

namespace warpslot {
namespace {

constexpr int kFurthestBack = 1024;
constexpr int kShortestRepeat = 3;
constexpr int kMostLines = 2 * kMaxInstructions;

std::string withSingleSpaces(std::string_view line) {
  std::string text(line);
  text.erase(std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; }).begin(), text.end());
  return text;
}

}  // namespace

LiveJson LinePacker::pack(std::string_view text) {
  std::vector<int> order;
  for (const std::string_view line : split(text, "\n")) {
    const auto [entry, isNew] = numbers_.try_emplace(withSingleSpaces(line), static_cast<int>(lines_.size()));
    if (isNew) lines_.push_back(entry->first);
    order.push_back(entry->second);
  }
  LiveJson listing = LiveJson::array();
  for (auto at = order.begin(); at != order.end();) {
    std::ptrdiff_t bestBack = 0;
    std::ptrdiff_t bestCount = 0;
    for (std::ptrdiff_t back = 1; back <= std::min<std::ptrdiff_t>(at - order.begin(), kFurthestBack); ++back) {
      const std::ptrdiff_t count = std::mismatch(at, order.end(), at - back).first - at;
      if (count > bestCount) std::tie(bestBack, bestCount) = std::pair(back, count);
    }
    const bool repeats = bestCount >= kShortestRepeat;
    listing.push_back(repeats ? LiveJson::array({bestBack, bestCount}) : LiveJson(*at));
    at += repeats ? bestCount : 1;
  }
  return listing;
}

std::string unpackLines(const LiveJson& listing, const std::vector<std::string>& lines, std::size_t& budget) {
  std::vector<int> order;
  for (const LiveJson& item : listing) {
    const int length = static_cast<int>(order.size());
    if (!item.is_array() || item.size() != 2) {
      order.push_back(integerOf(item, "a line's number", 0, static_cast<int>(lines.size()) - 1));
      continue;
    }
    const int back = integerOf(item[0], "how far back a repeat starts", 1, length);
    const int count = integerOf(item[1], "the length of a repeat", 1, kMostLines - length);
    for (int k = 0; k < count; ++k) order.push_back(order[length - back + k]);
  }
  std::string text;
  for (const int number : order) {
    if (lines[number].size() >= budget) refuse("its listings are too long");
    budget -= lines[number].size() + 1;
    text.append(lines[number]).push_back('\n');
  }
  return text;
}

}  // namespace warpslot
