#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace serin::http {

// Names and values, in the order given. The text need not be UTF-8.
using Form = std::vector<std::pair<std::string, std::string>>;

// Reads a query or a form's body, in which only `&`, `%` and `+` have to be percent-encoded.
// INVALID_FIELD for a broken escape.
absl::StatusOr<Form> ParseForm(absl::string_view encoded);

// A request's path and query, decoded. The text need not be UTF-8.
struct Target {
  // INVALID_FIELD if a character that must be percent-encoded is not.
  static absl::StatusOr<Target> Parse(absl::string_view encoded);

  // The first parameter of this name, or empty.
  absl::string_view Parameter(absl::string_view name) const;

  // Empty segments are left out, so a doubled or final slash makes no difference.
  std::vector<std::string> segments;
  // Read as a form is: `+` stands for a space.
  Form parameters;
};

}  // namespace serin::http
