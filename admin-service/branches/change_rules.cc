#include "admin-service/branches/change_rules.h"

#include "admin-service/branches/branch_store.h"
#include "admin-service/releases/announce.h"
#include "common/resolution/rules.h"
#include "common/status/macros.h"

namespace serin::admin {

absl::Status ChangeRules(Write& write, const Namespace& branch,
                         const google::protobuf::RepeatedPtrField<v1::Rule>& rules) {
  RETURN_IF_ERROR(Rules::Compile(rules, /*salt=*/"").status());
  RETURN_IF_ERROR(SaveRules(write, branch, rules));
  return Announce(write, branch).status();
}

}  // namespace serin::admin
