#pragma once

#include <optional>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace serin {

// A span as people write it: "250ms", "5m", "1h30m", "2d". Unset if it has no unit, has a sign or
// is not finite.
std::optional<absl::Duration> ParseDuration(absl::string_view text);

}  // namespace serin
