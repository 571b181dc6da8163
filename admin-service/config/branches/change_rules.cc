#include "admin-service/config/branches/change_rules.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/narrowing.h"
#include "admin-service/config/releases/announce.h"
#include "admin-service/config/schemas/conformance.h"
#include "common/base/macros.h"
#include "common/model/resolution/rules.h"

namespace serin::admin {

absl::Status ChangeRules(Write& write, const Namespace& branch,
                         const google::protobuf::RepeatedPtrField<v1::Rule>& rules) {
  RETURN_IF_ERROR(Rules::Compile(rules, /*salt=*/"").status());
  ASSIGN_OR_RETURN(const v1::Branch before, LoadBranch(write.tx(), branch));
  if (!write.is_undo() && !PicksNoMore(rules, before.rules())) {
    // A rollback, which no schema stops, may have left the branch in breach of one.
    RETURN_IF_ERROR(CheckPublishedFitsSchema(write.tx(), branch));
    write.Affects({Effect::Kind::kWidening, branch.name, "give it more clients", branch.name});
  } else {
    write.Exempt(Exemption::kNarrow, branch.root().name);
  }
  RETURN_IF_ERROR(SaveRules(write, branch, rules));
  return Announce(write, branch).status();
}

}  // namespace serin::admin
