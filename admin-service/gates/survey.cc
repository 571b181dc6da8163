#include "admin-service/gates/survey.h"

#include <algorithm>
#include <utility>

#include "admin-service/clients/census.h"
#include "admin-service/releases/release_store.h"
#include "common/status/macros.h"

namespace serin::admin {

absl::StatusOr<std::vector<Sighting>> Survey(db::Transaction& tx, const Namespace& branch,
                                             absl::Time since) {
  int64_t promotion = 0;
  if (branch.ended) {
    ASSIGN_OR_RETURN(promotion, FindPromotion(tx, branch));
  }
  const std::string& carrier = (promotion == 0 ? branch : branch.root()).current_release_uid;
  const auto serves = [](const Layers& layers, const std::string& uid) {
    return std::ranges::any_of(
        layers, [&uid](const Layer& layer) { return layer.current.release->uid == uid; });
  };
  std::vector<Sighting> sightings;
  const auto add = [&](const StoredSession& stored, const Layers& meant, v1::Client& client) {
    // Such as the client of a cluster that has since got a release of its own.
    if (!serves(meant, branch.root().current_release_uid)) return true;
    const bool on_branch = Id(client.branch()) == branch.name.branch &&
                           client.branch_release() == branch.current_release;
    const bool took = on_branch || (promotion != 0 && client.release() >= promotion);
    sightings.push_back({.client = std::move(client),
                         .took = took,
                         .meant = serves(meant, carrier),
                         .reports = stored.session.will_report(),
                         .poll_end_time = stored.poll_end_time,
                         .previous_start_time = stored.previous_start_time});
    return true;
  };
  RETURN_IF_ERROR(VisitClients(tx, branch.root(), since, "", add));
  return sightings;
}

}  // namespace serin::admin
