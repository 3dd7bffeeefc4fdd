#include "core/arch/work_class.h"

#include "core/base/text.h"

namespace warpslot {
namespace {

constexpr std::array<WorkClassInfo, kWorkClasses> kClasses{{
    {"fp32", "FP32", "F", "Single-precision add, multiply and fused multiply-add"},
    {"int32", "INT32", "I", "32-bit logic, shifts and adds on the integer pipe"},
    {"imad", "IMAD", "M", "32-bit integer multiply-add"},
    {"sfu", "Special functions", "S", "Single-precision reciprocal, square root, sine and the like"},
    {"fp64", "FP64", "D", "Double-precision add, multiply and fused multiply-add"},
    {"fp16", "FP16", "H", "Half-precision multiply-add on a packed pair"},
    {"int8", "INT8", "B", "dp4a: four 8-bit multiply-adds in one operation"},
    {"int16", "INT16", "N", "A 16-bit add, widened to 32 bits"},
    {"int64", "INT64", "Q", "A 64-bit add: two instructions joined by a carry"},
    {"shared", "Shared memory", "L", "A load from the SM's shared memory"},
    {"global", "Global memory", "G", "A load from global memory, through L1 and L2"},
    {"tensor", "Tensor", "T", "A 16×8×16 half-precision matrix multiply-add"},
    {"control", "Control", "C", "Branches, barriers, constants and work shared by a whole warp"},
}};

}  // namespace

const WorkClassInfo& infoOf(WorkClass workClass) {
  return kClasses[static_cast<std::size_t>(workClass)];
}

std::vector<std::string> workClassIds(int count) {
  std::vector<std::string> ids;
  ids.reserve(count);
  for (int i = 0; i < count; ++i) ids.emplace_back(kClasses[i].id);
  return ids;
}

WorkClass parseMixClass(std::string_view id) {
  return static_cast<WorkClass>(chooseName("class", id, workClassIds()));
}

}  // namespace warpslot
