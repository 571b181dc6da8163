#include "admin-service/config/schemas/conformance.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/schemas/schema_store.h"
#include "admin-service/config/schemas/views.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

absl::Status CheckWith(db::Transaction& tx, const Schema& schema, const Namespace& ns,
                       const EntryRefs& entries) {
  ASSIGN_OR_RETURN(const ServedViews views, ServedViews::With(tx, ns, entries));
  ASSIGN_OR_RETURN(const Breaches breaches, views.Check(schema));
  return AsRefusal(breaches);
}

}  // namespace

absl::Status GuardSchema(Write& write, const GuardInput& input) {
  ASSIGN_OR_RETURN(const std::optional<Schema> schema, LockSchema(write.tx(), input.ns));
  if (!schema) return absl::OkStatus();
  return CheckWith(write.tx(), *schema, input.ns, input.proposal.entries);
}

absl::Status CheckPublishedFitsSchema(db::Transaction& tx, const Namespace& branch) {
  ASSIGN_OR_RETURN(const std::optional<Schema> schema, LockSchema(tx, branch));
  if (!schema || branch.current_release == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, branch));
  return CheckWith(tx, *schema, branch, RefsTo(released));
}

}  // namespace serin::admin
