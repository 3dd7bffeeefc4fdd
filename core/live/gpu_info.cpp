#include "core/live/gpu_info.h"

#include <algorithm>

#include "core/base/text.h"

namespace warpslot {
namespace {

/// Whether the words of `name` stand together in the GPU's name: "A100" is in "NVIDIA A100-SXM4-40GB", "A10" is not.
bool namesGpu(const std::string& name, const GpuInfo& gpu) {
  const std::string wanted = lowered(name);
  const std::string whole = lowered(gpu.name);
  const std::vector<std::string_view> words = split(whole, " -");
  return !std::ranges::search(words, split(wanted, " -")).empty();
}

Chip productFor(const std::shared_ptr<const Architecture>& arch, const GpuInfo& gpu) {
  const auto names = [&](const std::string& name) { return namesGpu(name, gpu); };
  for (const Product& product : arch->products) {
    // The SM count tells an RTX 3080 from an RTX 3080 Ti, and an H100 SXM from an H100 PCIe.
    if (product.sms == gpu.sms && (names(product.name) || std::ranges::any_of(product.aliases, names))) {
      return chipOf(arch, product.name);
    }
  }
  return {arch,
          {.name = gpu.shortName(),
           .sms = gpu.sms,
           .megahertz = gpu.megahertz,
           .gigabytesPerSecond = gpu.gigabytesPerSecond,
           .basis = {Standing::Estimated, "as the driver reports"}},
          true};
}

}  // namespace

std::string GpuInfo::shortName() const {
  std::string_view rest = name;
  for (const std::string_view brand : {"NVIDIA ", "GeForce ", "Tesla "}) {
    if (rest.starts_with(brand)) rest.remove_prefix(brand.size());
  }
  return std::string(rest);
}

std::optional<Chip> chipFor(const GpuInfo& gpu, const std::vector<Chip>& preferred) {
  for (const Chip& chip : preferred) {
    if (!runsTarget(*chip.arch, gpu.target)) continue;
    // A named product has already had its missing units taken out, so another product starts from the whole design.
    if (!chip.productNamed) return productFor(chip.arch, gpu);
    if (chip.product.sms == gpu.sms) return chip;
  }
  for (const auto& arch : builtInArchitectures()) {
    if (runsTarget(*arch, gpu.target)) return productFor(arch, gpu);
  }
  return std::nullopt;
}

Chip chipToMeasure(const GpuInfo& gpu, const std::vector<Chip>& preferred) {
  if (const auto chip = chipFor(gpu, preferred)) return *chip;
  auto arch = std::make_shared<Architecture>(*nearestArchitecture(gpu.target));
  arch->name = gpu.shortName();
  arch->targets = {gpu.target};
  arch->limits.warps = gpu.warps;
  return *chipFor(gpu, {chipOf(arch)});
}

std::shared_ptr<const Architecture> nearestArchitecture(const std::string& target) {
  std::shared_ptr<const Architecture> nearest = builtInArchitectures().front();
  int nearestNumber = 0;
  for (const auto& arch : builtInArchitectures()) {
    for (const std::string& own : arch->targets) {
      if (const int number = targetNumber(own); number <= targetNumber(target) && number > nearestNumber) {
        nearest = arch;
        nearestNumber = number;
      }
    }
  }
  return nearest;
}

int targetNumber(const std::string& target) {
  const auto number = parseInteger(plainTarget(target).substr(3));
  return number && *number > 0 && *number < 10'000 ? static_cast<int>(*number) : 0;
}

}  // namespace warpslot
