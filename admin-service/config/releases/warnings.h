#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/releases/preview.h"
#include "common/model/content.h"

namespace serin::admin {

// Warnings about publishing `proposed` in `ns`, in place of `released`.
absl::StatusOr<std::vector<std::string>> WarningsFor(db::Transaction& tx, const Namespace& ns,
                                                     const Preview& preview,
                                                     const ReleaseViews& views,
                                                     const EntryRefs& released,
                                                     const EntryRefs& proposed);

// Those of the warnings that are about an override's edits which leave the diff empty, and still
// matter later or in another cluster.
absl::Status WarnOfUnseenEdits(db::Transaction& tx, const Preview& preview,
                               const ReleaseViews& views, const EntryRefs& released,
                               const EntryRefs& proposed, std::vector<std::string>& warnings);

// Tells a user how to take back a first release of `ns`, which no rollback can undo.
std::string FirstReleaseUndoAdvice(const Namespace& ns);

}  // namespace serin::admin
