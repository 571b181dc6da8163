#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "common/model/content.h"

namespace serin::admin {

// Warnings about replacing `released` with `proposed` in `ns`. A branch lays both over `inherited`.
absl::StatusOr<std::vector<std::string>> WarningsFor(db::Transaction& tx, const Namespace& ns,
                                                     const EntryRefs& inherited,
                                                     const EntryRefs& released,
                                                     const EntryRefs& proposed);

// Tells a user how to take back a first release of `ns`, which no rollback can undo.
std::string FirstReleaseUndoAdvice(const Namespace& ns);

}  // namespace serin::admin
