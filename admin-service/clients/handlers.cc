#include "admin-service/clients/handlers.h"

#include <algorithm>
#include <array>

#include "admin-service/access/caller_rights.h"
#include "admin-service/calls/paging.h"
#include "admin-service/clients/census.h"
#include "admin-service/clients/report_store.h"
#include "admin-service/clients/session_store.h"

namespace serin::admin {
namespace {

// A reason can quote any value in the view, and a public namespace's are the only ones open to all.
bool MayReadReason(const Rights& rights, const Namespace& target, const v1::Client& client) {
  return std::ranges::all_of(client.releases(), [&](const std::string& release) {
    const absl::StatusOr<ResourceName> name = ResourceName::Parse(release);
    return name.ok() &&
           ((target.is_public && name->app == target.defined_by) || name->app == target.name.app ||
            rights.Allows(v1::PERMISSION_VIEW, Scope::Of(*name)));
  });
}

absl::StatusOr<v1::ListClientsResponse> ListClients(Read& read,
                                                    const v1::ListClientsRequest& request) {
  ASSIGN_OR_RETURN(const Namespace target, FindNamespace(read.tx(), request.parent()));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  const PageRequest page(request);
  ASSIGN_OR_RETURN(const int size, page.Size());
  ASSIGN_OR_RETURN(std::string cursor, page.Cursor());
  v1::ListClientsResponse response;
  const auto add = [&](const std::string& id, v1::Client& client) {
    const bool wanted = request.progress() == v1::Client::PROGRESS_UNSPECIFIED ||
                        request.progress() == client.progress();
    if (!wanted) return true;
    if (response.clients_size() == size) {
      response.set_next_page_token(page.TokenFor(cursor));
      return false;
    }
    if (!client.reason().empty() && !MayReadReason(rights, target, client)) client.clear_reason();
    *response.add_clients() = std::move(client);
    cursor = id;
    return true;
  };
  RETURN_IF_ERROR(VisitClients(read.tx(), target, request.show_departed(), cursor, add));
  return response;
}

absl::StatusOr<v1::ClientSummary> SummarizeClients(Read& read,
                                                   const v1::SummarizeClientsRequest& request) {
  ASSIGN_OR_RETURN(const Namespace target, FindNamespace(read.tx(), request.parent()));
  std::array<int, v1::Client::Progress_ARRAYSIZE> counts{};
  int reconnecting = 0;
  RETURN_IF_ERROR(VisitClients(read.tx(), target, /*with_departed=*/false, "",
                               [&](const std::string& /*id*/, v1::Client& client) {
                                 ++counts.at(client.progress());
                                 if (client.replica_lost()) ++reconnecting;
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
  return summary;
}

}  // namespace

void AddClientHandlers(Router& router) {
  router.Add(RecordReport);
  router.Add(ListClients);
  router.Add(SummarizeClients);
}

}  // namespace serin::admin
