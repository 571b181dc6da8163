#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/format.h"

namespace serin {

// Checks that UTF-8 `text` is well-formed in `format`, and returns any warnings. Blank text is
// valid in every format, so that a namespace can be cleared. Reads no file and calls no host.
//
// Errors name their place: SYNTAX_ERROR, or LIMIT_EXCEEDED for text that is too large, nests too
// deep or expands too far. docs/reference/formats.md has the rules.
absl::StatusOr<std::vector<std::string>> CheckSyntax(Format format, absl::string_view text);

}  // namespace serin
