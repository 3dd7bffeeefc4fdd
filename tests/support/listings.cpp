#include "tests/support/listings.h"

#include "tests/support/files.h"

namespace warpslot::test {

std::string listingFile(const std::string& name) {
  return testFile("data/listings/" + name);
}

Kernel kernelFrom(const std::string& text, const std::string& kernelName) {
  return Listing(text, "in.sass").choose(kernelName);
}

std::vector<std::string> statementsOf(const Kernel& kernel) {
  std::vector<std::string> statements;
  statements.reserve(kernel.instructions.size());
  for (const SassInstruction& instruction : kernel.instructions) statements.push_back(instruction.text());
  return statements;
}

std::vector<std::string> opcodesRun(const Kernel& kernel, const PathChoice& choice) {
  std::vector<std::string> opcodes;
  for (const Path::Step& step : pathThrough(kernel, choice).steps) {
    opcodes.push_back(kernel.instructions[step.instruction].opcode);
  }
  return opcodes;
}

}  // namespace warpslot::test
