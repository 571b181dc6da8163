#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "common/model/content.h"
#include "admin-service/config/releases/preview.h"

namespace serin::admin {

// Warnings about publishing `proposed` in `ns`, which makes `edits` to its current release.
absl::StatusOr<std::vector<std::string>> WarningsFor(db::Transaction& tx, const Namespace& ns,
                                                     const Preview& preview,
                                                     const ReleaseViews& views,
                                                     const EntryRefs& proposed,
                                                     const std::vector<Change>& edits);

// Tells a user how to take back a first release of `ns`, which no rollback can undo.
std::string FirstReleaseUndoAdvice(const Namespace& ns);

}  // namespace serin::admin
