// Every file format, through the samples in tests/data/formats. They are named FORMAT-VERSION and stay for good.

#include <gmock/gmock.h>

#include "core/base/text.h"
#include "tests/support/files.h"
#include "tests/support/readers.h"
#include "tests/support/workloads.h"

namespace warpslot::test {
namespace {

struct FormatSample {
  std::string name;
  std::string text;
  Reader read;

  std::string refusalOf(const std::string& variant) const {
    return test::refusalOf([&] { read(variant); });
  }
};

std::vector<FormatSample> samplesIn(const std::string& folder) {
  std::vector<FormatSample> samples;
  for (const auto& file : std::filesystem::directory_iterator(testFile(folder))) {
    const std::string name = file.path().filename().string();
    const auto reader = readers().find(name.substr(0, name.find('-')));
    if (reader != readers().end()) samples.push_back({name, contentsOf(file.path()), reader->second});
  }
  return samples;
}

TEST(Formats, EachHasASampleThatOpensHoweverItWasSaved) {
  std::set<Reader> sampled;
  for (const FormatSample& sample : samplesIn("data/formats")) {
    sampled.insert(sample.read);
    std::string windows = "\xef\xbb\xbf";
    std::string wide = "\xff\xfe";
    for (const char c : sample.text) {
      windows += c == '\n' ? "\r\n" : std::string(1, c);
      wide += {(c & 0x80) != 0 ? '?' : c, '\0'};
    }
    for (const std::string& text : {sample.text, windows, wide, "\n\n" + std::string(trimmed(sample.text))}) {
      EXPECT_EQ(sample.refusalOf(text), "") << sample.name;
    }
  }
  EXPECT_EQ(sampled.size(), readers().size());
}

TEST(Formats, ATruncatedFileOpensOrIsRefusedAndNothingWorse) {
  for (const FormatSample& sample : samplesIn("data/formats")) {
    EXPECT_NE(sample.refusalOf(""), "") << sample.name;
    for (std::size_t length = 1; length < sample.text.size(); length += 1 + sample.text.size() / 200) {
      EXPECT_NO_THROW(sample.refusalOf(sample.text.substr(0, length))) << sample.name << " cut at " << length;
    }
  }
}

TEST(Formats, ANewerVersionIsRefusedByNumber) {
  for (FormatSample& sample : samplesIn("data/formats")) {
    if (sample.name.starts_with("listing")) continue;  // NVIDIA's format, which has no version
    sample.text.insert(sample.text.find_first_of("123456789", sample.text.find("version")), "90");
    EXPECT_THAT(sample.refusalOf(sample.text), testing::ContainsRegex("version 90[0-9].* newer Warpslot"))
        << sample.name;
  }
}

}  // namespace
}  // namespace warpslot::test
