#include "core/arch/chip.h"

#include <algorithm>
#include <cctype>

#include "core/arch/architecture_file.h"
#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/base/text.h"

namespace warpslot {
namespace {

/// "GeForce RTX-3080" and "rtx3080" are one name.
std::string nameKey(std::string_view name) {
  std::string key = lowered(name);
  std::erase_if(key, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  for (const std::string_view brand : {"nvidia", "geforce", "tesla"}) {
    if (key.starts_with(brand)) key.erase(0, brand.size());
  }
  return key;
}

const Product* findProduct(const Architecture& arch, std::string_view name) {
  const auto matches = [key = nameKey(name)](const std::string& other) { return nameKey(other) == key; };
  const auto found = std::ranges::find_if(arch.products, [&](const Product& product) {
    return matches(product.name) || std::ranges::any_of(product.aliases, matches);
  });
  return found == arch.products.end() ? nullptr : &*found;
}

Architecture asSoldIn(const Product& product, Architecture arch) {
  for (const std::string& id : product.lacks) {
    const int pipe = arch.findPipe(id);
    if (pipe < 0) continue;
    arch.pipes[pipe].role = PipeRole::Hidden;
    std::erase_if(arch.operations,
                  [&](const Operation& operation) { return std::ranges::count(operation.pipes, pipe); });
  }
  for (Operation& operation : arch.operations) {
    if (operation.kind->workClass != WorkClass::Fp64 || product.fp64Slowdown == 1) continue;
    operation.interval = arch.intervalOf(operation, operation.pipes.front()) * product.fp64Slowdown;
    operation.basis = {Standing::Estimated, "the cap on this product"};
  }
  return arch;
}

}  // namespace

std::string Chip::title() const {
  return productNamed && product.name != arch->name ? product.name + " · " + arch->name : arch->name;
}

double Chip::dramBytesPerCycle() const {
  return product.gigabytesPerSecond * arch->memory.dramPercent * 10 / product.megahertz / product.sms;
}

const std::vector<std::shared_ptr<const Architecture>>& builtInArchitectures() {
  static const auto architectures = [] {
    std::vector<std::shared_ptr<const Architecture>> read;
    for (const Resource& file : resourcesIn("architectures")) {
      read.push_back(std::make_shared<Architecture>(parseArchitecture(file.text, std::string(file.path))));
    }
    std::ranges::stable_sort(read, {}, [](const auto& arch) { return std::pair(arch->editable, arch->year); });
    return read;
  }();
  return architectures;
}

Chip chipOf(std::shared_ptr<const Architecture> arch, std::string_view productName) {
  const Product* product = findProduct(*arch, productName);
  if (product == nullptr) {
    Product first = arch->products.front();
    return {std::move(arch), std::move(first), false};
  }
  return {std::make_shared<Architecture>(asSoldIn(*product, *arch)), *product, true};
}

Chip findChip(std::string_view name) {
  const std::string key = nameKey(name);
  std::vector<std::shared_ptr<const Architecture>> family;
  std::vector<std::string> names;
  for (const auto& arch : builtInArchitectures()) {
    if (key == nameKey(arch->id) || key == nameKey(arch->name) || runsTarget(*arch, name)) return chipOf(arch);
    if (findProduct(*arch, name) != nullptr) return chipOf(arch, name);
    if (key == nameKey(arch->family)) family.push_back(arch);
    names.push_back(arch->id);
  }
  if (family.size() == 1) return chipOf(family.front());
  if (!family.empty()) {
    std::vector<std::string> members;
    members.reserve(family.size());
    for (const auto& arch : family) members.push_back(fmt::format("{} ({})", arch->id, arch->products.front().name));
    refuse("{} has more than one SM design; choose {}", family.front()->family, listed(members, "or"));
  }
  for (const auto& arch : builtInArchitectures()) {
    for (const Product& product : arch->products) names.push_back(product.name);
    names.insert(names.end(), arch->targets.begin(), arch->targets.end());
    names.push_back(lowered(arch->family));
  }
  throw InputError(unknownName("architecture", name, names));
}

Chip edited(Chip chip, const MachineEdits& edits) {
  if (!chip.arch->editable) return chip;
  Architecture arch = *chip.arch;
  arch.scheduling.partitions = edits.schedulers;
  arch.scheduling.issueWidth = edits.issueWidth;
  for (Pipe& pipe : arch.pipes) {
    if (pipe.role != PipeRole::Math) continue;
    pipe.lanes = edits.lanes;
    pipe.interval = (kWarpSize + edits.lanes - 1) / edits.lanes;
  }
  for (Operation& operation : arch.operations) {
    operation.latency = operation.kind->behaviour == Behaviour::GlobalMemory ? edits.memoryLatency : edits.latency;
  }
  arch.memory.l2Latency = arch.memory.dramLatency = edits.memoryLatency;
  chip.arch = std::make_shared<Architecture>(std::move(arch));
  chip.product.advertisedCores = 0;
  return chip;
}

std::string plainTarget(std::string_view target) {
  std::string digits = lowered(trimmed(target));
  for (const std::string_view prefix : {"compute", "sm", "_"}) {
    if (digits.starts_with(prefix)) digits.erase(0, prefix.size());
  }
  std::erase(digits, '.');
  if (digits.ends_with('a') || digits.ends_with('f')) digits.pop_back();
  return "sm_" + digits;
}

bool runsTarget(const Architecture& arch, std::string_view target) {
  return std::ranges::count(arch.targets, plainTarget(target)) > 0;
}

}  // namespace warpslot
