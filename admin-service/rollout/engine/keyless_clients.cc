#include "admin-service/rollout/engine/keyless_clients.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

#include "admin-service/config/releases/announce.h"
#include "admin-service/fleet/client_visitor.h"
#include "admin-service/fleet/lockout.h"
#include "admin-service/rollout/pipelines/run_branch.h"
#include "admin-service/secrets/admission.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

absl::StatusOr<int> CountClientsLeftOut(db::Transaction& tx, const Namespace& branch) {
  int count = 0;
  const auto visit = [&count](const StoredSession& stored, const Layers& /*meant*/,
                              v1::Client& /*client*/) {
    if (!stored.counts_in_rollouts) ++count;
    return true;
  };
  RETURN_IF_ERROR(VisitClients(tx, branch.root(), absl::InfiniteFuture(), "", visit));
  return count;
}

// The clients that would be refused once every stage has run and the rollout has released the
// branch.
absl::StatusOr<std::vector<std::string>> LockedOutInTheEnd(db::Transaction& tx, const Plan& plan,
                                                           const Namespace& branch) {
  ASSIGN_OR_RETURN(internal::v1::ServedNamespace entry, EntryFor(tx, branch));
  for (internal::v1::ServedNamespace::Branch& served : *entry.mutable_branches()) {
    if (Id(served.id()) != branch.name.branch) continue;
    served.set_in_rollout(false);
    for (const PlannedStage& planned : plan.stages) {
      if (const auto client_rule = planned.stage->client_rule())
        AddToRules(*client_rule, *served.mutable_rules());
    }
  }
  return FindLockedOut(tx, branch.root(), entry);
}

}  // namespace

absl::StatusOr<bool> CountsOnlyClientsWithKeys(db::Transaction& tx, const ResourceName& target) {
  if (target.branch.empty()) return false;
  return HasAccessKey(tx, target);
}

absl::StatusOr<std::vector<std::string>> CheckKeylessClients(db::Transaction& tx, const Plan& plan,
                                                             const Namespace& branch) {
  std::vector<std::string> warnings;
  ASSIGN_OR_RETURN(const int left_out, CountClientsLeftOut(tx, branch));
  if (left_out > 0) {
    warnings.push_back(
        absl::StrCat(left_out, left_out == 1 ? " live client has" : " live clients have",
                     " no access key, and will not count for or against the rollout"));
  }
  ASSIGN_OR_RETURN(const std::vector<std::string> locked_out, LockedOutInTheEnd(tx, plan, branch));
  if (locked_out.empty()) return warnings;
  const std::string what = absl::StrCat("the secrets in ", branch.name.target(),
                                        " would lock out live clients: ", QuoteSome(locked_out));
  const auto is_forced = [](const PlannedStage& planned) { return planned.stage->is_forced(); };
  if (std::ranges::none_of(plan.stages, is_forced)) {
    return Error(
        reasons::kInUse, what,
        "; give them an access key, and share the secrets with any other app, or force it");
  }
  warnings.push_back(what + "; they keep what they have until they may read them");
  return warnings;
}

}  // namespace serin::admin
