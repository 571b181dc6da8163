#include "admin-service/guards/served_size.h"

#include "admin-service/drafts/draft.h"
#include "common/model/limits.h"

namespace serin::admin {

absl::Status GuardServedSize(Write& /*write*/, const Namespace& ns, const Proposal& proposal,
                             const EntryRefs& served) {
  // Going back must always work.
  if (proposal.kind == v1::Release::KIND_ROLLBACK) return absl::OkStatus();
  return limits::CheckNamespaceSize(served.size(), CountedBytes(served, ns.format()));
}

}  // namespace serin::admin
