#pragma once

#include <deque>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/schemas/schema.h"
#include "serin/v1/schemas.pb.h"

namespace serin::admin {

using Breaches = std::vector<v1::CheckDraftResponse::Violation>;

// What clients of one namespace definition can be served.
class ServedViews {
 public:
  // All that is published in these namespaces.
  static absl::StatusOr<ServedViews> In(db::Transaction& tx, const std::vector<Namespace>& roots);
  // The views that `entries`, which must outlive this, would be part of as the release of `ns`.
  static absl::StatusOr<ServedViews> With(db::Transaction& tx, const Namespace& ns,
                                          const EntryRefs& entries);

  ServedViews(ServedViews&&) = default;

  // Returns up to kMostViolations.
  absl::StatusOr<Breaches> Check(const Schema& schema) const;

 private:
  // A namespace, or a branch laid over its parent.
  struct Stack {
    Namespace ns;
    EntryRefs entries;
    bool is_in_question = true;
  };

  ServedViews() = default;
  absl::Status Load(db::Transaction& tx, const std::vector<Namespace>& roots,
                    const Namespace* changed, const EntryRefs& entries);
  // Each public stack that a client can have under this override's. Null stands for none.
  std::vector<const Stack*> StacksUnder(const Stack& stack) const;

  std::deque<Content> contents_;
  std::vector<Stack> stacks_;
};

// SCHEMA_VIOLATION, or OK if there are no breaches.
absl::Status AsRefusal(const Breaches& breaches);

}  // namespace serin::admin
