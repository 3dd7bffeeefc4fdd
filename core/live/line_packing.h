#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/live/json_fields.h"

namespace warpslot {

// An unrolled loop says the same few lines over and over, and so do its neighbours in a sweep. A recording therefore
// keeps each different line once. A listing is an array in which a number names a line, and [back, count] repeats
// `count` lines from `back` lines earlier:
//
//   lines ["A", "B", "C"], listing [0, 1, [2, 5], 2]   =   A B A B A B A C

class LinePacker {
 public:
  LiveJson pack(std::string_view text);
  const std::vector<std::string>& lines() const { return lines_; }

 private:
  std::vector<std::string> lines_;
  std::map<std::string, int> numbers_;
};

/// Takes the length of the result from `budget`, and refuses when that runs out.
std::string unpackLines(const LiveJson& listing, const std::vector<std::string>& lines, std::size_t& budget);

}  // namespace warpslot
