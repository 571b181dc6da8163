#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/format.h"

namespace serin {

using FlatKeys = std::map<std::string, std::string>;

inline constexpr size_t kMostFlatKeys = 250'000;

// The scalars of a YAML or JSON text under keys such as `a.b[0].c`. Other formats have none.
//
// Scalars keep their spelling, so 1.10 and 007 stay as they are. Null and an empty collection are
// the empty string. Aliases and `<<` merges are expanded. A later YAML document overrides an
// earlier one key by key, and replaces a list whole.
//
// Fails as CheckSyntax does, on a YAML key that is a collection, and with LIMIT_EXCEEDED for a key
// that is too long or a result that is too large.
absl::StatusOr<FlatKeys> Flatten(Format format, absl::string_view text);

}  // namespace serin
