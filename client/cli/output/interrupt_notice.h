#pragma once

#include <array>

#include "absl/strings/string_view.h"

namespace serin::cli {

// While this object exists, SIGINT and SIGTERM print a line on standard error and then end the
// program at once, even in the middle of a call. Only one may exist at a time.
class InterruptNotice {
 public:
  explicit InterruptNotice(absl::string_view line);
  InterruptNotice(const InterruptNotice&) = delete;
  InterruptNotice& operator=(const InterruptNotice&) = delete;
  ~InterruptNotice();

 private:
  std::array<void (*)(int), 2> previous_handlers_{};
};

}  // namespace serin::cli
