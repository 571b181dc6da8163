#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace serin {

// A file's bytes as UTF-8 text, without a leading byte order mark. `encoding` is any name that
// iconv knows; empty means UTF-8. Nothing is guessed: bytes that are not in that encoding, and NUL
// characters, are INVALID_TEXT with their line.
absl::StatusOr<std::string> DecodeText(absl::string_view bytes, const std::string& encoding = "");

}  // namespace serin
