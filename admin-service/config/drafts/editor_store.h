#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"

namespace serin::admin {

// Records who edited each unpublished key, since they may not approve its release. In a file,
// kContentKey stands for every key.

absl::Status NoteEditor(Write& write, const Namespace& ns, const EntryRefs& before,
                        const EntryRefs& after);

// Forgets the editors of every key but those in which `draft` differs from `released`. A branch
// forgets none, since rolling out or promoting its release may need approval too.
absl::Status ForgetEditors(Write& write, const Namespace& ns, const EntryRefs& released,
                           const EntryRefs& draft);

absl::StatusOr<std::vector<std::string>> EditorsOf(db::Transaction& tx, const Namespace& ns,
                                                   const std::vector<std::string>& keys);

}  // namespace serin::admin
