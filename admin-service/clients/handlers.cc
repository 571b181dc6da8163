#include "admin-service/clients/handlers.h"

#include <array>

#include "admin-service/access/caller_rights.h"
#include "admin-service/calls/paging.h"
#include "admin-service/clients/census.h"
#include "admin-service/clients/reasons.h"
#include "admin-service/clients/report_store.h"
#include "admin-service/clients/session_store.h"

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
  const auto add = [&](const StoredSession& stored, const Layers& /*meant*/, v1::Client& client) {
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

absl::StatusOr<v1::ClientSummary> SummarizeClients(Read& read,
                                                   const v1::SummarizeClientsRequest& request) {
  ASSIGN_OR_RETURN(const Namespace target, FindNamespace(read.tx(), request.parent()));
  std::array<int, v1::Client::Progress_ARRAYSIZE> counts{};
  int reconnecting = 0;
  RETURN_IF_ERROR(VisitClients(
      read.tx(), target, absl::InfiniteFuture(), "",
      [&](const StoredSession& /*stored*/, const Layers& /*meant*/, v1::Client& client) {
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
