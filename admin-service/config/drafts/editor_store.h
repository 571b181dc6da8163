#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"

// Records who edited each unpublished key, since they may not approve its release.
namespace serin::admin {

absl::Status NoteEditor(Write& write, const Namespace& ns, const std::vector<Change>& changes);

// Forgets the editors of every key but those in `unpublished`. A branch forgets none, since rolling
// out or promoting its release may need approval too.
absl::Status ForgetEditors(Write& write, const Namespace& ns,
                           const std::vector<Change>& unpublished);

absl::StatusOr<std::vector<std::string>> EditorsOf(db::Transaction& tx, const Namespace& ns,
                                                   const std::vector<Change>& changes);

// Who wrote these values, however long ago.
absl::StatusOr<std::vector<std::string>> WritersOf(db::Transaction& tx,
                                                   const std::vector<int64_t>& value_ids);

}  // namespace serin::admin
