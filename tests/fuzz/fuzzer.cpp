// One libFuzzer target for each reader.

#include "core/base/error.h"
#include "tests/support/readers.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const warpslot::test::Reader read = warpslot::test::readers().at(WARPSLOT_FORMAT);
  warpslot::attempt([&] { read({data, size}); }).has_value();  // a refusal is as good as a result
  return 0;
}
