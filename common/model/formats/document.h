#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "nlohmann/json_fwd.hpp"

#include "common/model/format.h"
#include "common/model/formats/tree.h"

namespace serin {

// The one document in a YAML or JSON text. Fails as CheckSyntax does, and also if there is none, if
// there are several, or if a key is repeated.
absl::StatusOr<Tree::Ref> ReadDocument(Format format, absl::string_view text);

// Every document in a YAML or JSON text, as JSON. Fails as CheckSyntax does, if a key is repeated,
// or if the text is longer than `most_bytes` with its aliases put in. YAML's dialects differ in
// what a scalar without quotes stands for, so `plain_value` says.
using PlainValueOf = nlohmann::json(const std::string& scalar);
absl::StatusOr<std::vector<nlohmann::json>> ReadAsJson(Format format, absl::string_view text,
                                                       PlainValueOf plain_value, size_t most_bytes);

// Every document, even a null one, in a YAML or JSON text that has passed CheckSyntax.
absl::StatusOr<std::vector<Tree::Ref>> ReadTrees(Format format, absl::string_view text);

}  // namespace serin
