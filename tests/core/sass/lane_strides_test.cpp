#include <gmock/gmock.h>

#include "core/sass/memory_lines.h"
#include "tests/support/workloads.h"

namespace warpslot::test {
namespace {

/// The last line is a load whose address the others work out from the thread index in R0.
MemoryLine loadAfter(const std::string& code, const MemorySettings& memory = {}) {
  const SassSource source("S2R R0, SR_TID.X\n" + code);
  return memoryLinesOf(source.kernel(), pathThrough(source.kernel(), {}), memory).back();
}

TEST(LaneStrides, FollowTheThreadIndex) {
  for (const auto& [code, stride] : std::vector<std::pair<std::string, int>>{
           {"IMAD.SHL.U32 R1, R0, 0x8, RZ\nLDS R2, [R1+0x40]", 2},
           {"LDS R2, [R0.X16]", 4},
           {"LOP3.LUT R1, R0, 0x1f, RZ, 0xc0, !PT\nIMAD R1, R1, 0x84, UR4\nLDS R2, [R1]", 33},
           {"SHF.R.U32.HI R1, RZ, 0x5, R0\nLEA R1, R1, UR4, 0x7\nLDS.128 R4, [R1]", 0},
           {"LEA R1, R0, UR4, 0x4\nLDS.128 R4, [R1]", 1},
           {"IADD3 R1, -R0, 0x3ff, RZ\nSHF.L.U32 R1, R1, 0x3, RZ\nLDS R2, [R1]", 2},
           {"LDC.64 R2, c[0x0][0x210]\nIMAD.WIDE R2, R0, 0xc, R2\nLDG.E R4, desc[UR4][R2.64]", 3},
           {"LDS R2, [UR4+0x10]", 0}}) {
    const MemoryLine line = loadAfter(code);
    EXPECT_TRUE(line.derived) << code;
    EXPECT_EQ(line.settings.stride, stride) << code;
  }
}

TEST(LaneStrides, AreNotGuessedWhereTheCodeDoesNotShowThem) {
  for (const char* code :
       {"LDS R2, [R9]", "LDS R1, [R0.X4]\nLDS R2, [R1]", "LOP3.LUT R1, R0, 0x7, RZ, 0xc0, !PT\nLDS R2, [R1.X4]",
        "IMAD R1, R0, UR4, RZ\nLDS R2, [R1.X4]",
        "ISETP.GT.AND P0, PT, R0, 0x7, PT\nMOV R1, RZ\n@P0 MOV R1, 0x80\nLDS R2, [R1]",
        "MOV R1, c[0x0][0x28]\nLDL R2, [R1]", "SHF.L.U32 R1, R0, 0x3, RZ\ntop: LDS R1, [R1]\n@P0 BRA top"}) {
    const MemoryLine line = loadAfter(code);
    EXPECT_FALSE(line.derived) << code;
    EXPECT_EQ(line.settings.stride, 1) << code;
  }
}

TEST(LaneStrides, GiveWayToTheUsersStride) {
  EXPECT_EQ(loadAfter("LDS R2, [R0.X16]", {.shared = {.stride = 32}}).settings.stride, 32);
}

}  // namespace
}  // namespace warpslot::test
