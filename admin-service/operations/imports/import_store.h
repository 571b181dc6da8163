#pragma once

#include <optional>
#include <string>
#include <vector>

#include "admin-service/config/catalog/namespaces.h"
#include "common/model/scope.h"
#include "serin/internal/v1/imports.pb.h"

// Records what earlier imports brought, so that a later one applies only the source's changes.
namespace serin::admin::imports {

// Empty if nothing has been imported into `ns`.
absl::StatusOr<internal::v1::ImportMark> LoadMark(db::Transaction& tx, const Namespace& ns);
absl::Status SaveMark(db::Transaction& tx, const Namespace& ns,
                      const internal::v1::ImportMark& mark);

// What was last imported for a user, token, access key, grant, service or setting. The record is
// deleted with the app or the environment of `scope`.
absl::StatusOr<std::optional<std::string>> LoadState(db::Transaction& tx, const std::string& key);
absl::Status SaveState(db::Transaction& tx, const std::string& key, const Scope& scope,
                       const std::string& state);

// A release's id, author and time at the source. With an `id` of 0, it keeps Serin's id.
struct Provenance {
  int64_t id = 0;
  std::string author;
  std::optional<absl::Time> time;
};

// Applies to the current release of `ns`, which this write has made.
absl::Status SaveProvenance(db::Transaction& tx, const Namespace& ns, const Provenance& provenance);
// The number of the release of `ns` that was imported with `id`, or 0.
absl::StatusOr<int64_t> NumberOfImported(db::Transaction& tx, const Namespace& ns, int64_t id);

// The instances of these keys are still registered at the source. Their overlays wait a day for
// them, and only then does the usual retention begin.
absl::Status KeepOverlaysForArrival(db::Transaction& tx, int64_t environment_id,
                                    const std::vector<std::string>& keys);

}  // namespace serin::admin::imports
