#pragma once

#include <map>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/releases/preview.h"
#include "admin-service/config/schemas/schema.h"
#include "serin/v1/schemas.pb.h"

namespace serin::admin {

using Breaches = std::vector<v1::CheckDraftResponse::Violation>;

// What clients of one namespace definition can be served.
class ServedViews {
 public:
  // All that is published in these namespaces.
  static absl::StatusOr<ServedViews> In(db::Transaction& tx, const std::vector<Namespace>& roots);
  // The views that `entries` would be part of as the release of `ns`.
  static absl::StatusOr<ServedViews> With(db::Transaction& tx, const Namespace& ns,
                                          const EntryRefs& entries);

  // Returns up to kMostViolations.
  absl::StatusOr<Breaches> Check(const Schema& schema) const;

 private:
  // A namespace or branch, and the release that it is taken to be at.
  struct Published {
    Namespace ns;
    std::shared_ptr<const Release> release;
    // Whether the change can reach its clients.
    bool is_in_question = true;
  };

  ServedViews() = default;
  absl::Status Load(db::Transaction& tx, const std::vector<Namespace>& roots,
                    const Namespace* changed, const EntryRefs& entries);
  // What the clients of `own` get together with the public `under`, or with nothing public if that
  // is null. Unset if the resolver gives no client that pair.
  std::optional<ClientView> ViewOf(const Published& own, const Published* under) const;

  std::vector<Published> published_;
  // Of each namespace that has one, by its id, the release.
  std::map<int64_t, std::shared_ptr<const Release>> roots_;
  // Those of `published_` that are of the app that defines the namespace.
  std::vector<Published> owners_;
};

// SCHEMA_VIOLATION, or OK if there are no breaches.
absl::Status AsRefusal(const Breaches& breaches);

}  // namespace serin::admin
