#include "admin-service/gates/observe_clients.h"

#include <algorithm>
#include <utility>

#include "admin-service/config/releases/release_store.h"
#include "admin-service/fleet/client_visitor.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<std::vector<Observation>> ObserveClients(db::Transaction& tx,
                                                        const Namespace& branch, absl::Time since) {
  const Namespace& parent = branch.root();
  int64_t promotion = 0;
  if (branch.ended) {
    ASSIGN_OR_RETURN(promotion, FindPromotion(tx, branch));
    // The parent had its values already.
    if (promotion == 0) promotion = parent.current_release;
  }
  const std::string& carrier = (branch.ended ? parent : branch).current_release_uid;
  const auto serves = [](const Layers& layers, const std::string& uid) {
    return std::ranges::any_of(
        layers, [&uid](const Layer& layer) { return layer.current.release->uid == uid; });
  };
  std::vector<Observation> observations;
  const auto add = [&](const StoredSession& stored, const Layers& meant, v1::Client& client) {
    // Such as the client of a cluster that has since got a release of its own.
    if (parent.current_release != 0 && !serves(meant, parent.current_release_uid)) return true;
    const bool on_branch = Id(client.branch()) == branch.name.branch;
    const bool is_meant = serves(meant, carrier);
    // What becomes of another branch's clients may be that branch's doing.
    if (!on_branch && !client.branch().empty() && !is_meant) return true;
    const bool has_change = (on_branch && client.branch_release() == branch.current_release) ||
                            (promotion != 0 && client.release() >= promotion);
    const bool streams = stored.session.presence() != internal::v1::ClientSession::PRESENCE_FETCHED;
    // A canary's pods are known by a label that cannot be guessed.
    const bool is_canary_pod = !branch.workload.empty() && (has_change || is_meant);
    observations.push_back({.client = std::move(client),
                            .has_change = has_change,
                            .should_have_change = is_meant,
                            .reports = stored.session.will_report(),
                            .streams = streams,
                            .poll_end_time = stored.poll_end_time,
                            .previous_start_time = stored.start_time,
                            .counts = stored.counts_in_rollouts || is_canary_pod});
    return true;
  };
  RETURN_IF_ERROR(VisitClients(tx, parent, since, "", add));
  return observations;
}

}  // namespace serin::admin
