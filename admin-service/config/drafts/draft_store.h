#pragma once

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"

namespace serin::admin {

absl::StatusOr<Draft> LoadDraft(db::Transaction& tx, const Namespace& ns);

// Fills in who created and last changed each item. `draft` must be from the same snapshot.
absl::Status AddAuthors(db::Transaction& tx, const Namespace& ns, v1::Draft& draft);

// Stores `after` in place of `before`, writing only the rows that differ, and gives its entries
// their value ids. If anything differs, `ns` gets a new etag.
absl::Status SaveDraft(Write& write, Namespace& ns, const Draft& before, Draft& after);

// Whether `ns` is a branch or an override of YAML or JSON, and `entries` hide all under it.
bool HoldsWholeFile(const Namespace& ns, const EntryRefs& entries);

// The content of the current release, which is empty if there is none.
absl::StatusOr<Content> LoadReleased(db::Transaction& tx, const Namespace& ns);

// What a branch's entries are laid over: its parent's current release. Empty for a namespace.
absl::StatusOr<Content> LoadInherited(db::Transaction& tx, const Namespace& ns);

}  // namespace serin::admin
