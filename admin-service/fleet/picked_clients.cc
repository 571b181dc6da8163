#include "admin-service/fleet/picked_clients.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/narrowing.h"
#include "admin-service/fleet/client_visitor.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// Calls `visit` for each live client of the branch's parent, until it returns false.
absl::Status VisitPicks(db::Transaction& tx, const Namespace& branch,
                        const google::protobuf::RepeatedPtrField<v1::Rule>& rules,
                        absl::FunctionRef<bool(const StoredSession&, bool is_picked)> visit) {
  ASSIGN_OR_RETURN(const std::string salt, SaltOf(tx, branch));
  ASSIGN_OR_RETURN(const Rules compiled, Rules::Compile(rules, salt));
  const auto pick = [&](const StoredSession& stored, const Layers& /*expected*/,
                        v1::Client& /*shown*/) {
    const absl::StatusOr<Client> client = ClientIn(stored.session.client());
    return visit(stored, client.ok() && compiled.Pick(*client).by != Match::By::kNothing);
  };
  return VisitClients(tx, branch.root(), absl::InfiniteFuture(), "", pick);
}

}  // namespace

absl::StatusOr<v1::CountPickedClientsResponse> CountPicked(
    db::Transaction& tx, const Namespace& branch,
    const google::protobuf::RepeatedPtrField<v1::Rule>& rules) {
  v1::CountPickedClientsResponse counts;
  const auto count = [&counts](const StoredSession& /*stored*/, bool is_picked) {
    counts.set_total(counts.total() + 1);
    if (is_picked) counts.set_picked(counts.picked() + 1);
    return true;
  };
  RETURN_IF_ERROR(VisitPicks(tx, branch, rules, count));
  return counts;
}

absl::StatusOr<bool> PicksAllClients(db::Transaction& tx, const Namespace& branch,
                                     const google::protobuf::RepeatedPtrField<v1::Rule>& rules) {
  const Namespace& parent = branch.root();
  const bool has_other_apps = parent.is_public && !parent.is_override();
  if (PicksEveryone(rules, has_other_apps ? Id() : parent.name.app)) return true;
  int watching = 0;
  bool picks_all = true;
  const auto count = [&](const StoredSession& stored, bool is_picked) {
    if (!stored.watching) return true;
    ++watching;
    picks_all = is_picked;
    return picks_all;
  };
  RETURN_IF_ERROR(VisitPicks(tx, branch, rules, count));
  return picks_all && watching > 1;
}

}  // namespace serin::admin
