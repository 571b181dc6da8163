#include "admin-service/fleet/handlers.h"

#include <array>
#include <map>
#include <tuple>

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/core/paging.h"
#include "admin-service/fleet/client_visitor.h"
#include "admin-service/fleet/rejection_reasons.h"
#include "admin-service/fleet/report_store.h"
#include "admin-service/fleet/session_store.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/model/resolution/rules.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::ListClientsResponse> ListClients(Read& read,
                                                    const v1::ListClientsRequest& request) {
  ASSIGN_OR_RETURN(const Namespace target, FindNamespace(read.tx(), request.parent()));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  const PageRequest page(request);
  ASSIGN_OR_RETURN(const int size, page.Size());
  ASSIGN_OR_RETURN(std::string cursor, page.Cursor());
  v1::ListClientsResponse response;
  const auto add = [&](const StoredSession& stored, const Layers& /*expected*/,
                       v1::Client& client) {
    const bool wanted = request.progress() == v1::Client::PROGRESS_UNSPECIFIED ||
                        request.progress() == client.progress();
    if (!wanted) return true;
    if (response.clients_size() == size) {
      response.set_next_page_token(page.TokenFor(cursor));
      return false;
    }
    HideReasonFrom(rights, target.name, client);
    *response.add_clients() = std::move(client);
    cursor = stored.session.id();
    return true;
  };
  const absl::Time since = request.show_departed() ? absl::InfinitePast() : absl::InfiniteFuture();
  RETURN_IF_ERROR(VisitClients(read.tx(), target, since, cursor, add));
  return response;
}

void CountIn(v1::ClientSummary::Group& group, const v1::Client& client) {
  group.set_release(client.release());
  group.set_branch(client.branch());
  group.set_branch_release(client.branch_release());
  group.set_clients(group.clients() + 1);
  if (client.state() == v1::Client::STATE_REJECTED) group.set_rejected(group.rejected() + 1);
}

absl::StatusOr<v1::ClientSummary> SummarizeClients(Read& read,
                                                   const v1::SummarizeClientsRequest& request) {
  ASSIGN_OR_RETURN(const Namespace target, FindNamespace(read.tx(), request.parent()));
  std::array<int, v1::Client::Progress_ARRAYSIZE> counts{};
  int reconnecting = 0;
  std::map<std::tuple<int64_t, std::string, int64_t>, v1::ClientSummary::Group> groups;
  RETURN_IF_ERROR(VisitClients(
      read.tx(), target, absl::InfiniteFuture(), "",
      [&](const StoredSession& /*stored*/, const Layers& /*expected*/, v1::Client& client) {
        ++counts.at(client.progress());
        if (client.replica_lost()) ++reconnecting;
        CountIn(groups[{client.release(), client.branch(), client.branch_release()}], client);
        return true;
      }));
  ASSIGN_OR_RETURN(const int replicas, CountLiveReplicas(read.tx(), target.environment_id));
  v1::ClientSummary summary;
  summary.set_current(counts[v1::Client::PROGRESS_CURRENT]);
  summary.set_pending(counts[v1::Client::PROGRESS_PENDING]);
  summary.set_rejected(counts[v1::Client::PROGRESS_REJECTED]);
  summary.set_not_watching(counts[v1::Client::PROGRESS_NOT_WATCHING]);
  summary.set_replicas(replicas);
  summary.set_reconnecting(reconnecting);
  for (const auto& [releases, group] : groups) *summary.add_groups() = group;
  return summary;
}

absl::StatusOr<v1::CountPickedClientsResponse> CountPickedClients(
    Read& read, const v1::CountPickedClientsRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kBranch}));
  ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(read.tx(), name));
  ASSIGN_OR_RETURN(const std::string salt, SaltOf(read.tx(), branch));
  ASSIGN_OR_RETURN(const Rules rules, Rules::Compile(request.rules(), salt));
  v1::CountPickedClientsResponse counts;
  const auto count = [&](const StoredSession& stored, const Layers& /*expected*/,
                         v1::Client& /*shown*/) {
    counts.set_total(counts.total() + 1);
    const absl::StatusOr<Client> client = ClientIn(stored);
    if (client.ok() && rules.Pick(*client).by != Match::By::kNothing)
      counts.set_picked(counts.picked() + 1);
    return true;
  };
  RETURN_IF_ERROR(VisitClients(read.tx(), branch.root(), absl::InfiniteFuture(), "", count));
  return counts;
}

}  // namespace

void AddClientHandlers(Router& router) {
  router.Add(RecordReport);
  router.Add(ListClients);
  router.Add(SummarizeClients);
  router.Add(CountPickedClients);
}

}  // namespace serin::admin
