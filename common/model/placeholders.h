#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace serin {

using Placeholders = std::map<std::string, std::string>;

// `text` with each `${name}` replaced by its value, which is not looked into again. `$${` stands
// for `${`. INVALID_FIELD, with the known names, for any other name; LIMIT_EXCEEDED for a result
// longer than `most_bytes`.
absl::StatusOr<std::string> Substitute(absl::string_view text, const Placeholders& values,
                                       size_t most_bytes);

}  // namespace serin
