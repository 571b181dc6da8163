#include "admin-service/gates/observe_clients.h"

#include <algorithm>
#include <utility>

#include "admin-service/config/releases/release_store.h"
#include "admin-service/fleet/client_visitor.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// What is being rolled out.
struct RolledOut {
  const Namespace& parent;
  Id branch;
  // The uid of the release that brings it now.
  std::string carrier;
  // 0 until it has been promoted.
  int64_t promotion = 0;
  // 0 for any.
  int64_t branch_release = 0;
  bool is_canary = false;
};

absl::StatusOr<std::vector<Observation>> Observe(db::Transaction& tx, const RolledOut& change,
                                                 absl::Time since) {
  const Namespace& parent = change.parent;
  const auto serves = [](const Layers& layers, const std::string& uid) {
    return std::ranges::any_of(
        layers, [&uid](const Layer& layer) { return layer.current.release->uid == uid; });
  };
  std::vector<Observation> observations;
  const auto add = [&](const StoredSession& stored, const Layers& meant, v1::Client& client) {
    // Such as the client of a cluster that has since got a release of its own.
    if (parent.current_release != 0 && !serves(meant, parent.current_release_uid)) return true;
    const bool on_branch = Id(client.branch()) == change.branch;
    const bool is_meant = serves(meant, change.carrier);
    // What becomes of another branch's clients may be that branch's doing.
    if (!on_branch && !client.branch().empty() && (!is_meant || change.promotion != 0)) return true;
    const bool has_change = (on_branch && (change.branch_release == 0 ||
                                           client.branch_release() == change.branch_release)) ||
                            (change.promotion != 0 && client.release() >= change.promotion);
    const bool streams = stored.session.presence() != internal::v1::ClientSession::PRESENCE_FETCHED;
    // A canary's pods are known by a label that cannot be guessed.
    const bool is_canary_pod = change.is_canary && (has_change || is_meant);
    observations.push_back({.client = std::move(client),
                            .session_id = stored.session.id(),
                            .has_change = has_change,
                            .should_have_change = is_meant,
                            .reports = stored.session.will_report(),
                            .streams = streams,
                            .poll_end_time = stored.poll_end_time,
                            .start_time = stored.start_time,
                            .counts = stored.counts_in_rollouts || is_canary_pod});
    return true;
  };
  RETURN_IF_ERROR(VisitClients(tx, parent, since, "", add));
  return observations;
}

}  // namespace

absl::StatusOr<std::vector<Observation>> ObserveClients(db::Transaction& tx,
                                                        const Namespace& branch, absl::Time since) {
  RolledOut change{.parent = branch.root(),
                   .branch = branch.name.branch,
                   .carrier = (branch.ended ? branch.root() : branch).current_release_uid,
                   .branch_release = branch.current_release,
                   .is_canary = !branch.workload.empty()};
  if (branch.ended) {
    ASSIGN_OR_RETURN(change.promotion, FindPromotion(tx, branch));
    // The parent had its values already.
    if (change.promotion == 0) change.promotion = branch.root().current_release;
  }
  return Observe(tx, change, since);
}

absl::StatusOr<std::vector<Observation>> ObservePromoted(db::Transaction& tx,
                                                         const Namespace& parent, int64_t promotion,
                                                         const Id& branch, absl::Time since) {
  return Observe(tx, {parent, branch, parent.current_release_uid, promotion}, since);
}

}  // namespace serin::admin
