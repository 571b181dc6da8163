#pragma once

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"

namespace serin::cli {

// The bytes of a file, or of standard input for "-". Stops at once with LIMIT_EXCEEDED when there
// are more than `max_bytes`. Errors leave it to the caller to name the file.
absl::StatusOr<std::string> ReadFile(const std::string& path, size_t max_bytes);

// The text of a file, or of standard input for "-", converted from `encoding` to UTF-8. Refuses
// more bytes than a namespace may hold. Errors name the file.
absl::StatusOr<std::string> ReadTextFile(const std::string& path, const std::string& encoding = "");

// What messages call the file.
std::string FileTitle(const std::string& path);

}  // namespace serin::cli
