#pragma once

#include <string>
#include <string_view>

namespace warpslot {

class TomlReader;

enum class Standing { Measured, Documented, Estimated };

/// Where a figure comes from. Files write it as "measured: H100", "documented: PG11, KB" or "estimated: why".
struct Basis {
  Standing standing = Standing::Estimated;
  std::string source;

  bool operator==(const Basis&) const = default;
};

std::string_view nameOf(Standing standing);
/// "Documented: CUDA 11 Programming Guide", with the keys of resources/sources.toml spelt out.
std::string describe(const Basis& basis);
/// Reads the key "basis", if it is there.
void readBasis(TomlReader& table, Basis& basis);

}  // namespace warpslot
