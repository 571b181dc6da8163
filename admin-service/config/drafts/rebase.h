#pragma once

#include <string>

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"

namespace serin::admin {

// Carries changes from one version of a namespace to another. A file that these compose has no row
// yet: see StoreComposed.

struct Rebased {
  Draft draft;
  // For people: what changed, but has an edit of the draft's own. Empty if nothing does.
  std::string kept_edits;
};

// Applies to `draft` the changes that take `before` to `after`, except to the values and comments
// that `draft` has changed itself. That is how a rollback or a promotion reaches the draft without
// undoing anyone's work. A draft that is still exactly `before` becomes exactly `after`.
Rebased Rebase(Format format, const Draft& draft, const Draft& before, const Draft& after);

// `parent`, a version of `ns`, with the values, deletions and comments of `branch` applied to it.
Draft Promoted(const Namespace& ns, Draft parent, const Draft& branch);

// Null unless the draft is one file, of any format, with a text.
const Entry* TextOf(Format format, const Draft& draft);

}  // namespace serin::admin
