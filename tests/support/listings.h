#pragma once

#include <string>
#include <vector>

#include "core/sass/listing.h"
#include "core/sass/loops.h"

namespace warpslot::test {

/// A file of tests/data/listings.
std::string listingFile(const std::string& name);
Kernel kernelFrom(const std::string& text, const std::string& kernelName = "");
/// Every instruction as text.
std::vector<std::string> statementsOf(const Kernel& kernel);
/// The opcodes of one iteration, in the order that they run.
std::vector<std::string> opcodesRun(const Kernel& kernel, const PathChoice& choice = {});

}  // namespace warpslot::test
