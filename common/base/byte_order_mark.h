#pragma once

#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"

namespace serin {

inline absl::string_view WithoutByteOrderMark(absl::string_view text) {
  return absl::StripPrefix(text, "\uFEFF");
}

}  // namespace serin
