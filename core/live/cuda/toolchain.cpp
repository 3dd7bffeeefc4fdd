#include "core/live/cuda/toolchain.h"

#include <unistd.h>

#include <algorithm>

#include "core/base/process.h"
#include "core/base/text.h"
#include "core/live/cuda/nvrtc.h"
#include "core/live/gpu_error.h"
#include "core/live/kernel_match.h"
#include "core/sass/listing.h"

namespace warpslot {
namespace {

constexpr const char* kTemplateName = "timing_template.cu";
constexpr const char* kTimedKernelName = "timed";

std::optional<std::filesystem::path> findDisassembler() {
  const char* chosen = std::getenv("WARPSLOT_NVDISASM");
  if (chosen == nullptr || *chosen == '\0') return findCudaTool("nvdisasm");
  return access(chosen, X_OK) == 0 ? std::optional<std::filesystem::path>(chosen) : std::nullopt;
}

/// Errors outside the user's text, and a lack of kernels, have a cause that the compiler does not name.
std::vector<Diagnostic> diagnosticsOf(const Nvrtc::Output& output, bool loopBody) {
  std::vector<Diagnostic> diagnostics = readCompilerLog(output.log);
  std::erase_if(diagnostics, [&](const Diagnostic& found) { return loopBody && !found.error && found.line == 0; });
  if (!output.cubin.empty()) return diagnostics;
  if (std::ranges::none_of(diagnostics, &Diagnostic::error)) diagnostics.push_back({0, true, excerpt(output.log)});
  const auto first = std::ranges::find_if(diagnostics, &Diagnostic::error);
  if (loopBody && first->line == 0 && output.log.find(kTemplateName) != std::string::npos) {
    return {{0, true, fmt::format("{} after the loop body; check its last semicolon and its braces", first->message)}};
  }
  for (Diagnostic& found : diagnostics) {
    const bool hostCode = found.message.find("\"cuda") != std::string::npos ||
                          found.message.find("open source file") != std::string::npos;
    if (hostCode) found.message += " (give device code only, in one file)";
  }
  return diagnostics;
}

std::string checkedTarget(const Scenario& scenario, const Nvrtc& nvrtc) {
  const std::string wanted = lowered(cudaTargetOf(scenario));
  if (wanted.empty()) return nvrtc.targets().front();
  if (targetNumber(wanted) == 0) refuse("'{}' is no target; choose {}", excerpt(wanted), listed(nvrtc.targets(), "or"));
  nvrtc.require(plainTarget(wanted), nearestArchitecture(wanted)->name);
  return plainTarget(wanted) + (wanted.ends_with('a') ? "a" : wanted.ends_with('f') ? "f" : "");
}

}  // namespace

std::optional<std::string> disassembleCubin(const std::string& cubin) {
  const auto tool = findDisassembler();
  if (!tool) return std::nullopt;
  const TemporaryFile file(cubin);  // nvdisasm reads only files
  ToolOutput result = runTool(*tool, {"-c", "-hex", file.path()}, 64 * kMegabyte, std::chrono::minutes(2));
  if (result.status != 0) {
    gpuFault("{} failed: {}. It should come from the same CUDA Toolkit as the compiler", tool->string(),
             excerpt(trimmed(result.errors)));
  }
  return std::move(result.output);
}

void failWithoutDisassembler() {
  gpuFault(
      "nvdisasm was not found or is too old, so the compiled code cannot be read. Install it from the CUDA Toolkit or "
      "as "
      "conda-forge's cuda-nvdisasm, and put it on PATH");
}

Compilation compileCuda(const Scenario& scenario) {
  const CudaSource& cuda = scenario.cuda;
  if (cuda.text.size() > kMaxCudaBytes) refuse("CUDA source may be up to {} MB long", kMaxCudaBytes / kMegabyte);
  if (cuda.text.find('\0') != std::string::npos) refuse("this is binary data, not CUDA source");
  const Nvrtc& nvrtc = Nvrtc::instance();
  Compilation compilation{.target = checkedTarget(scenario, nvrtc), .targets = nvrtc.targets()};
  Nvrtc::Output output;
  if (cuda.loopBody) {
    Scenario body = scenario;
    body.source = Source::Cuda;
    const TimedKernel kernel = timedKernelOf(body, chipOf(nearestArchitecture(compilation.target)));
    output = nvrtc.compile(kernel.source, kTemplateName, compilation.target, kernel.registerLimit);
  } else {
    output = nvrtc.compile(cuda.text, kUserSourceName, compilation.target, 0);
  }
  compilation.diagnostics = diagnosticsOf(output, cuda.loopBody);
  if (output.cubin.empty()) return compilation;
  const auto sass = disassembleCubin(output.cubin);
  if (!sass) failWithoutDisassembler();
  if (sass->find(".text.") == std::string::npos) {
    compilation.diagnostics.push_back(
        {0, true, "there is no kernel: write a __global__ function, and instantiate it if it is a template"});
    return compilation;
  }
  compilation.sass = *sass;
  if (cuda.loopBody) {
    compilation.timedLoop = timedLoopOf(Listing(*sass, kTemplateName).choose(kTimedKernelName), 1, false).start;
  }
  return compilation;
}

std::string compileTimedKernel(const TimedKernel& kernel, const std::string& target) {
  Nvrtc::Output output = Nvrtc::instance().compile(kernel.source, kTemplateName, target, kernel.registerLimit);
  if (output.cubin.empty()) Compilation{.diagnostics = diagnosticsOf(output, true)}.check("The loop body");
  return std::move(output.cubin);
}

CompiledLoop inspectTimedKernel(const std::string& cubin, const TimedKernel& kernel, Source source) {
  // One from another toolkit may fail, which is no reason to lose the measurement.
  const auto sass = attempt([&] { return disassembleCubin(cubin); }).value_or(std::nullopt);
  if (!sass) return {.unroll = kernel.unroll};
  return timedLoopOf(Listing(*sass, kTemplateName).choose(kTimedKernelName), kernel.unroll, source == Source::Mix);
}

}  // namespace warpslot
