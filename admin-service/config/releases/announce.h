#pragma once

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin {

// Whether the app's clients that have no access key get the release of `ns` without its secrets,
// instead of being refused.
absl::StatusOr<bool> ServesPartialReleases(db::Transaction& tx, const Namespace& ns);

// The change log's entry for `ns`, or for its parent if it is a branch, as it would be now.
absl::StatusOr<internal::v1::ServedNamespace> EntryFor(db::Transaction& tx, const Namespace& ns);

// Tells config replicas what `ns`, or its parent if it is a branch, serves as of this write. Call
// it after any change to a release, to rules, or to which branches are active or held.
absl::StatusOr<internal::v1::ServedNamespace> Announce(Write& write, const Namespace& ns);

}  // namespace serin::admin
