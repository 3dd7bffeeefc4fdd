#include "core/base/toml_reader.h"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "tests/support/workloads.h"

namespace warpslot::test {
namespace {

int warpsIn(const std::string& text) {
  TomlReader file = TomlReader::parse(text, "f.toml");
  file.expectFormat("demo", 2);
  int warps = 7;
  file.read("warps", warps, 1, 64);
  file.finish();
  return warps;
}

const std::string kDemoHeader = "format = \"demo\"\nversion = 1\n";

TEST(TomlReader, KeysTakeAnyLetterCaseAndAbsentOnesKeepTheirDefault) {
  EXPECT_EQ(warpsIn(kDemoHeader), 7);
  EXPECT_EQ(warpsIn("FORMAT = 'Demo'\r\nVersion = 2\r\n\r\nWARPS = 9\r\n"), 9);
}

TEST(TomlReader, EachFaultIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {" \n", "f.toml: the file is empty"},
      {"warps = 1", "f.toml: the line format = \"demo\" is missing"},
      {"format = 'other'", "f.toml, line 1: this is a 'other' file, where a 'demo' file is needed"},
      {"format = 'demo'\nverison = 1", "f.toml, line 2: unknown key 'verison'; did you mean 'version'?"},
      {"format = 'demo'\nversion = 3", "f.toml, line 2: version 3 of demo comes from a newer Warpslot"},
      {kDemoHeader + "wraps = 2", "f.toml, line 3: unknown key 'wraps'; did you mean 'warps'?"},
      {kDemoHeader + "warps = 65", "f.toml, line 3: 'warps' must be a whole number from 1 to 64"},
      {kDemoHeader + "warps = 1.5", "f.toml, line 3: 'warps' must be a whole number"},
      {kDemoHeader + "warps = 1\nWarps = 2", "f.toml, line 4: 'Warps' is given twice"},
      {kDemoHeader + "warps = '4'", "f.toml, line 3: 'warps' must be a whole number from 1 to 64, without quotes"},
      {kDemoHeader + fmt::format("[{}]", fmt::join(std::vector(100'000, 'a'), ".")),
       "f.toml, line 3: this line nests too deeply"},
      {kDemoHeader + "\nwarps = ", "f.toml, line 4: not valid TOML"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(refusalOf([&input = text] { warpsIn(input); }), testing::StartsWith(message));
  }
}

}  // namespace
}  // namespace warpslot::test
