#include "core/live/compilation.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/live/timed_kernel.h"
#include "core/sass/listing.h"

namespace warpslot {
namespace {

constexpr std::size_t kMostDiagnostics = 100;

/// "source.cu(3): error: ...", "source.cu(9): warning #177-D: ..." or "ptxas ..., line 40; error   : ..."
std::optional<Diagnostic> diagnosticOn(std::string_view line) {
  if (line.starts_with(' ')) return std::nullopt;  // the source line, quoted
  const std::size_t error = std::min(line.find(" error"), line.find(" fatal"));
  const std::size_t kind = std::min(error, line.find(" warning"));
  const std::size_t colon = line.find(':', kind);
  if (colon == std::string_view::npos) return std::nullopt;
  Diagnostic diagnostic{.error = kind == error, .message = std::string(trimmed(line.substr(colon + 1)))};
  if (const std::string start = fmt::format("{}(", kUserSourceName); line.starts_with(start)) {
    const auto number = parseInteger(line.substr(start.size(), line.find(')') - start.size()));
    diagnostic.line = static_cast<int>(std::clamp<std::int64_t>(number.value_or(0), 0, kMaxCudaBytes));
  }
  return diagnostic;
}

}  // namespace

std::vector<Diagnostic> readCompilerLog(std::string_view log) {
  std::vector<Diagnostic> diagnostics;
  for (std::size_t at = 0; at < log.size() && diagnostics.size() < kMostDiagnostics;) {
    const std::size_t end = std::min(log.find('\n', at), log.size());
    const auto diagnostic = diagnosticOn(log.substr(at, end - at));
    if (diagnostic && std::ranges::count(diagnostics, *diagnostic) == 0) diagnostics.push_back(*diagnostic);
    at = end + 1;
  }
  return diagnostics;
}

void Compilation::check(const std::string& fileName) const {
  if (!failed()) return;
  std::vector<InputError> errors;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.error) errors.emplace_back(fileName, diagnostic.line, diagnostic.message);
  }
  if (errors.empty()) throw InputError(fileName, 0, "it did not compile");
  std::string cause = errors.front().cause();
  for (std::size_t i = 1; i < errors.size(); ++i) cause += fmt::format("\n{}", errors[i].what());
  throw InputError(fileName, errors.front().line(), cause);
}

std::vector<std::string> Compilation::kernelNames() const {
  std::vector<std::string> names;
  if (failed()) return names;
  const Listing listing(sass, "The compiled code");
  for (const KernelEntry& entry : listing.kernels()) names.push_back(entry.name);
  return names;
}

void Compilation::applyTo(Scenario& scenario, std::string_view kernelName) const {
  scenario.source = Source::Cuda;
  scenario.library.clear();
  scenario.listing = SassSource(Listing(sass, "The compiled code").choose(kernelName));
  scenario.path = {.loop = timedLoop};
  scenario.listingMemory.lines.clear();
}

std::string cudaTargetOf(const Scenario& scenario) {
  if (!scenario.cuda.target.empty()) return scenario.cuda.target;
  const Chip chip = resolve(scenario.chips.front());
  return chip.arch->targets.empty() ? "" : chip.arch->targets.front();
}

bool looksLikeLoopBody(std::string_view text) {
  return std::ranges::none_of(split(text, "\r\n"), [](std::string_view line) {
    const std::string_view code = line.substr(0, line.find("//"));
    return code.find("__global__") != std::string_view::npos || code.find("__device__") != std::string_view::npos;
  });
}

}  // namespace warpslot
