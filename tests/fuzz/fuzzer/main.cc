#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const serin::fuzz::Target kTarget = serin::fuzz::Targets().at(
      std::string(absl::NullSafeStringView(std::getenv("SERIN_FUZZ_TARGET"))));
  kTarget({reinterpret_cast<const char*>(data), size});
  return 0;
}
