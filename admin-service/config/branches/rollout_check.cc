#include "admin-service/config/branches/rollout_check.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/schemas/conformance.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<std::vector<std::string>> CheckCanRollOut(Write& write, const Namespace& branch,
                                                         bool may_be_first) {
  db::Transaction& tx = write.tx();
  if (branch.current_release == 0) {
    return Error(
        reasons::kNothingToRollOut, "branch ", branch.name.target(),
        " has no release; publish it first, which reaches no client while it has no rules");
  }
  if (branch.root().current_release == 0 && !may_be_first) {
    return Error(reasons::kNothingToRollOut, branch.root().name.target(),
                 " has no release for clients to go back to; publish it first");
  }
  if (!write.is_undo()) RETURN_IF_ERROR(CheckPublishedFitsSchema(tx, branch));
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(tx, branch));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, branch));
  std::vector<std::string> warnings;
  if (!Compare(RefsTo(released), draft.entries()).empty()) {
    warnings.emplace_back("the branch has unpublished edits, which are not part of this rollout");
  }
  return warnings;
}

}  // namespace serin::admin
