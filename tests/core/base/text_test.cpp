#include "core/base/text.h"

#include <gmock/gmock.h>

#include "core/base/csv.h"
#include "tests/support/workloads.h"

namespace warpslot::test {
namespace {

TEST(Text, SplitsIntoTrimmedPartsAndDropsEmptyOnes) {
  EXPECT_THAT(split(" a, b;;c\t,\r\n", ",;"), testing::ElementsAre("a", "b", "c"));
  EXPECT_THAT(split("", ","), testing::IsEmpty());
}

TEST(Text, ANumberIsTheWholeTextOrNothing) {
  EXPECT_EQ(parseInteger("-12"), -12);
  EXPECT_EQ(parseInteger("0X1f", 16), 31);
  for (const char* bad : {"", "1.5", "1e3", "12 ", "0x10", "99999999999999999999"}) {
    EXPECT_EQ(parseInteger(bad), std::nullopt) << bad;
  }
}

TEST(Text, ANumberOutOfBoundsIsRefusedWithItsBounds) {
  EXPECT_EQ(parseBounded(" 4096 ", "n", 1, 4096), 4096);
  EXPECT_EQ(refusalOf([] { parseBounded("4097", "n", 1, 4096); }),
            "n must be a whole number from 1 to 4,096, not '4097'");
  EXPECT_NE(refusalOf([] { parseBounded("4294967297", "n", 1, 4096); }), "");
}

TEST(Text, WritesNumbersAndListsAsProse) {
  EXPECT_EQ(grouped(-1234567), "-1,234,567");
  EXPECT_EQ(grouped(-123), "-123");
  EXPECT_EQ(counted(1, "warp"), "1 warp");
  EXPECT_EQ(counted(2000, "pass"), "2,000 passes");
  EXPECT_EQ(decimal(100, 2), "100");
  EXPECT_EQ(decimal(-0.01), "0");
  EXPECT_EQ(percent(0.741), "74%");
  EXPECT_EQ(percent(0.004), "0.4%");
  EXPECT_EQ(listed({"a", "b", "c"}, "or"), "a, b or c");
}

TEST(Text, AnExcerptIsShortPrintableAndWholeUtf8) {
  EXPECT_EQ(excerpt("a\x1b[2J\nb"), "a [2J b");
  EXPECT_EQ(excerpt(std::string(59, 'x') + "é and more"), std::string(59, 'x') + "…");
}

TEST(Text, SuggestsANameOnlyWhenOneIsClose) {
  EXPECT_EQ(unknownName("class", "fp23", {"fp32", "sfu"}), "unknown class 'fp23'; did you mean 'fp32'?");
  EXPECT_EQ(unknownName("class", "vector", {"fp32", "sfu"}), "unknown class 'vector'; choose fp32 or sfu");
  EXPECT_EQ(closestName("FMMA", {"BMMA", "FFMA"}), "FFMA");
  EXPECT_EQ(chooseName("class", " SFU ", {"fp32", "sfu"}), 1U);
}

TEST(Text, ACsvCellStaysOneCellOfText) {
  EXPECT_EQ(csvCell("ga10x"), "ga10x");
  EXPECT_EQ(csvCell("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csvCell("=1+1"), "'=1+1");
}

}  // namespace
}  // namespace warpslot::test
