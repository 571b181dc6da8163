#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/format.h"
#include "common/model/formats/tree.h"

namespace serin {

// The one document in a YAML or JSON text. Fails as CheckSyntax does, and also if there is none, if
// there are several, or if a key is repeated.
absl::StatusOr<Tree::Ref> ReadDocument(Format format, absl::string_view text);

// Every document in a YAML or JSON text. Fails as CheckSyntax does, and if a key is repeated.
absl::StatusOr<std::vector<Tree::Ref>> ReadDocuments(Format format, absl::string_view text);

// Every document, even a null one, in a YAML or JSON text that has passed CheckSyntax.
absl::StatusOr<std::vector<Tree::Ref>> ReadTrees(Format format, absl::string_view text);

}  // namespace serin
