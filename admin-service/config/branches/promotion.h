#pragma once

#include <string>

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"

namespace serin::admin {

// What a branch makes of its parent's release.
struct Promotion {
  // With the branch winning every conflict. A composed file has no row yet.
  Draft draft;
  // For people: where that undoes what the parent has published since the branch began to override
  // it. Empty if nowhere.
  std::string conflicts;
};

// `released` is the parent's current release, and `overrides` are the branch's. A whole file is
// merged with the parent's from the release that it was made over.
absl::StatusOr<Promotion> PlanPromotion(db::Transaction& tx, const Namespace& parent,
                                        const Draft& released, const Draft& overrides);

// Refuses a branch's keys if the parent's file is no longer one that has keys. They would be lost.
absl::Status CheckTakesKeys(const Namespace& parent, const Draft& released, const Draft& overrides);

// The overrides that take a namespace from `released` to `wanted`, as values to be stored anew.
absl::StatusOr<Draft> OverridesBetween(Format format, const EntryRefs& released,
                                       const Draft& wanted);

}  // namespace serin::admin
