#include "app/options/workload_options.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/live/gpu_info.h"
#include "core/sass/listing.h"
#include "core/sass/memory_lines.h"
#include "core/scenario/library.h"
#include "core/scenario/parameters.h"
#include "core/scenario/scenario_file.h"

namespace warpslot {

void WorkloadOptions::addTo(Command& command) {
  command.option("--scenario", "FILE", "A saved scenario; other flags change it", scenarioFile);
  command.option("--arch", "ARCH", "An architecture, product, target, family or architecture file", arch);
  command.repeatedOption("--compare", "ARCH", "Another chip to run the workload on; up to two", compare);
  command.option("--mix", "CLASS=N,...", "Operations per warp and iteration: " + listed(workClassIds()), mix);
  command.option("--sass", "FILE", "A SASS listing, cubin or executable; - reads standard input", sass);
  command.option("--library", "ID", "A built-in kernel, which `warpslot-cli library` lists", library);
  command.option("--cuda", "FILE", "CUDA source to compile: kernels, or the body of a loop; - reads standard input",
                 cuda);
  command.flag("--loop-body", "The CUDA is the body of the timing template's loop, whatever it looks like", loopBody);
  command.option("--target", "sm_NN", "Which target of a listing, or for CUDA; by default that of --arch", target);
  command.option("--kernel", "NAME", "A mangled name, a plain one, or a unique part of one", kernel);
  command.option("--loop", "ADDRESS", "The address or label where the loop starts, or 'all'", loop);
  command.repeatedOption("--flip", "ADDRESS", "Send this forward branch the other way", flip);
  command.repeatedOption("--line", "ADDRESS:NAME=N,...",
                         "Stride, offset, padding, l1-hit or l2-hit of one load or store", lines);
  command.option("--policy", "NAME", "The scheduler's policy: " + listed(policyIds(), "or"), policy);
  command.option("--iterations", "N", "Run exactly this many iterations, every cycle of them", iterations);
  for (const Parameter& parameter : allParameters()) {
    if (parameter.group == ParameterGroup::Mix || parameter.group == ParameterGroup::Derived) continue;
    std::vector<std::string> choices;
    choices.reserve(parameter.choices.size());
    for (const Choice& choice : parameter.choices) choices.push_back(choice.id);
    const std::string alias = parameter.id == "block-shared" ? ",--shared" : "";  // as `occupancy` calls it
    command.option("--" + parameter.id + alias, choices.empty() ? "N" : fmt::format("{}", fmt::join(choices, "|")),
                   parameter.about, numbers[parameter.id]);
  }
}

Scenario WorkloadOptions::scenario(Scenario start) const {
  if (mix && sass) refuse("give --mix or --sass, not both");
  if (library && (mix || sass || cuda))
    refuse("--library is a workload of its own; leave out --mix, --sass and --cuda");
  if (cuda && (mix || sass)) refuse("give --cuda or {}, not both", mix ? "--mix" : "--sass");
  if (loopBody && !cuda) refuse("--loop-body describes CUDA source; give that with --cuda");
  Scenario scenario = scenarioFile ? openScenario(*scenarioFile) : std::move(start);
  if (arch) scenario.chips = {ChipChoice::from(*arch)};
  if (mix) {
    scenario.source = Source::Mix;
    scenario.mix = parseMix(*mix);
  }
  if (library) scenario = withLibraryKernel(findLibraryKernel(*library), std::move(scenario));
  scenario = retargeted(scenario, *resolve(scenario.chips.front()).arch);
  if (sass) {
    loadListing(scenario);
  } else if (cuda) {
    loadCuda(scenario);
  } else if (kernel || target) {
    refuse("--kernel and --target choose from a listing; give one with --sass or --cuda");
  }
  if (scenario.source == Source::Mix && (loop || !flip.empty() || !lines.empty()))
    refuse("--loop, --flip and --line apply to a listing, not to a mix");
  chooseChips(scenario);
  if (policy) scenario.policy = parsePolicy(*policy);
  if (iterations) scenario.iterations = parseBounded(*iterations, "--iterations", 1, kMaxIterations);
  if (library) scenario.warps = std::min(scenario.warps, warpLimit(scenario));
  setNumbers(scenario);
  if (cuda && compiles) compileCudaIn(scenario);
  if (loop) scenario.path.loop = *loop;
  if (!flip.empty()) scenario.path.flipped = flip;
  for (const std::string& line : lines) parseLineSettings(line, scenario.listing.kernel(), scenario.listingMemory);
  return scenario;
}

Scenario WorkloadOptions::requiredScenario() const {
  if (!namesWorkload()) refuse("give a workload: --mix fp32=62,int32=38, --sass FILE, --cuda FILE or --scenario FILE");
  return scenario();
}

void WorkloadOptions::chooseChips(Scenario& scenario) const {
  if (compare.empty()) return;
  if (compare.size() >= kMaxChips) refuse("up to {} chips can be compared: one --arch and two --compare", kMaxChips);
  scenario.chips.resize(1);
  for (const std::string& name : compare) scenario.chips.push_back(ChipChoice::from(name));
}

void WorkloadOptions::loadListing(Scenario& scenario) const {
  const bool chipChosen = arch || scenarioFile;
  std::vector<std::string> wanted;
  if (target) wanted.push_back(plainTarget(*target));
  if (chipChosen && !target) {
    wanted = resolve(scenario.chips.front()).arch->targets;
    if (arch && std::ranges::count(wanted, plainTarget(*arch)) > 0) wanted.insert(wanted.begin(), plainTarget(*arch));
  }
  const Listing listing = Listing::open(*sass, wanted);
  if (target) chooseName("target", wanted.front(), listing.targets());
  Kernel chosen = listing.choose(kernel.value_or(""), wanted);
  if (!chipChosen && !chosen.target.empty()) {
    if (!attempt([&] { findChip(chosen.target); })) {
      refuse("no architecture is known for {}; choose the nearest with --arch", excerpt(chosen.target));
    }
    scenario.chips = {ChipChoice::from(chosen.target)};
  }
  scenario.source = Source::Listing;
  scenario.listing = SassSource(std::move(chosen));
  scenario.path = {};
  scenario.library.clear();
  scenario.listingMemory.lines.clear();
}

void WorkloadOptions::loadCuda(Scenario& scenario) const {
  scenario.source = Source::Cuda;
  scenario.library.clear();
  scenario.cuda = {.text = readText(*cuda, kMaxCudaBytes)};
  if (trimmed(scenario.cuda.text).empty()) throw InputError(*cuda, 0, "it is empty");
  scenario.cuda.loopBody = loopBody || looksLikeLoopBody(scenario.cuda.text);
  if (target || (arch && targetNumber(*arch) > 0)) scenario.cuda.target = target ? *target : *arch;
  if (!target || arch || scenarioFile) return;
  if (targetNumber(*target) == 0) refuse("--target must read like sm_86, not '{}'", excerpt(*target));
  scenario.chips = {{nearestArchitecture(*target)->id}};
}

void WorkloadOptions::compileCudaIn(Scenario& scenario) const {
  const Compilation compilation = compiler(scenario);
  compilation.check(*cuda == "-" ? "standard input" : *cuda);
  compilation.applyTo(scenario, kernel.value_or(""));
}

void WorkloadOptions::setNumbers(Scenario& scenario) const {
  const bool editable = std::ranges::any_of(chipsOf(scenario), [](const Chip& chip) { return chip.arch->editable; });
  std::vector<const Parameter*> set;
  for (const Parameter& parameter : allParameters()) {
    const auto given = numbers.find(parameter.id);
    if (given == numbers.end() || !given->second) continue;
    const std::string flag = "--" + parameter.id;
    set.push_back(&parameter);
    if (parameter.group == ParameterGroup::Machine && !editable)
      refuse("{} edits the textbook machine; add --arch textbook", flag);
    parameter.set(scenario, parameter.parse(*given->second, flag));
  }
  for (const Parameter* parameter : set) {
    const std::string why = parameter->unusedIn(scenario);
    if (!why.empty() && !(parameter->overruled && varied)) refuse("--{} {}", parameter->id, why);
  }
}

}  // namespace warpslot
