#pragma once

#include <stdexcept>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"

#include "common/base/process/waiting.h"

namespace serin::test {

// How long a test waits for what should happen at once. Only a failing test waits this long.
inline constexpr absl::Duration kPatience = absl::Seconds(60);

// EXPECT_TRUE(Eventually([&] { return replica().Status().applied == 1; }));
[[nodiscard]] inline bool Eventually(absl::FunctionRef<bool()> condition) {
  return WaitUntil(condition, kPatience);
}

// Like Eventually, but running out of patience ends the test as a failure.
inline void WaitUntil(const std::string& what, absl::FunctionRef<bool()> condition) {
  if (!Eventually(condition)) throw std::runtime_error("gave up waiting until " + what);
}

}  // namespace serin::test
