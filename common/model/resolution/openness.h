#pragma once

#include <optional>

namespace serin {

// All that decides whether an app admits clients without an access key in one environment.
struct Openness {
  bool is_open() const { return !has_enforced_key && app_is_open.value_or(!environment_is_closed); }

  bool environment_is_closed = true;
  // Unset if the app follows its environment.
  std::optional<bool> app_is_open;
  bool has_enforced_key = false;
};

}  // namespace serin
