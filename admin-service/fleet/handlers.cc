#include "admin-service/fleet/handlers.h"

#include <array>
#include <map>
#include <tuple>

#include "absl/time/clock.h"

#include "admin-service/core/paging.h"
#include "admin-service/fleet/client_visitor.h"
#include "admin-service/fleet/picked_clients.h"
#include "admin-service/fleet/rejection_reasons.h"
#include "admin-service/fleet/report_store.h"
#include "admin-service/fleet/session_store.h"
#include "admin-service/identity/caller_rights.h"
#include "common/model/api/time.h"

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

absl::StatusOr<v1::ClientSummary> Summarize(Read& read, const Namespace& target,
                                            absl::FunctionRef<void(v1::Client&)> visit) {
  std::array<int, v1::Client::Progress_ARRAYSIZE> counts{};
  int reconnecting = 0;
  int need_restart = 0;
  std::map<std::tuple<int64_t, std::string, int64_t>, v1::ClientSummary::Group> groups;
  RETURN_IF_ERROR(VisitClients(
      read.tx(), target, absl::InfiniteFuture(), "",
      [&](const StoredSession& /*stored*/, const Layers& /*expected*/, v1::Client& client) {
        ++counts.at(client.progress());
        if (client.replica_lost()) ++reconnecting;
        if (client.progress() == v1::Client::PROGRESS_CURRENT &&
            client.state() == v1::Client::STATE_NEEDS_RESTART)
          ++need_restart;
        CountIn(groups[{client.release(), client.branch(), client.branch_release()}], client);
        visit(client);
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
  summary.set_need_restart(need_restart);
  for (const auto& [releases, group] : groups) *summary.add_groups() = group;
  return summary;
}

absl::StatusOr<v1::ClientSummary> SummarizeClients(Read& read,
                                                   const v1::SummarizeClientsRequest& request) {
  ASSIGN_OR_RETURN(const Namespace target, FindNamespace(read.tx(), request.parent()));
  return Summarize(read, target, [](v1::Client& /*client*/) {});
}

absl::StatusOr<v1::WaitForClientsResponse> ArrivalAt(Read& read, const Namespace& target) {
  constexpr int kMostNamed = 20;
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  v1::WaitForClientsResponse arrival;
  const auto name = [&](v1::Client& client) {
    const bool rejected = client.progress() == v1::Client::PROGRESS_REJECTED;
    if (!rejected && client.progress() != v1::Client::PROGRESS_PENDING) return;
    auto& named = rejected ? *arrival.mutable_rejected() : *arrival.mutable_pending();
    if (named.size() == kMostNamed) return;
    HideReasonFrom(rights, target.name, client);
    named.Add(std::move(client));
  };
  ASSIGN_OR_RETURN(*arrival.mutable_summary(), Summarize(read, target, name));
  if (!arrival.rejected().empty()) {
    arrival.set_state(v1::WaitForClientsResponse::STATE_REJECTED);
  } else if (arrival.pending().empty() && arrival.summary().replicas() > 0) {
    arrival.set_state(v1::WaitForClientsResponse::STATE_ARRIVED);
  } else {
    arrival.set_state(v1::WaitForClientsResponse::STATE_WAITING);
  }
  return arrival;
}

// Holds no connection between two counts.
absl::StatusOr<v1::WaitForClientsResponse> WaitForClients(
    Read& read, const v1::WaitForClientsRequest& request) {
  constexpr absl::Duration kLongestWait = absl::Seconds(10);
  constexpr absl::Duration kRejectionGrace = absl::Seconds(2);
  struct Wait {
    absl::Time deadline;
    absl::Duration pause = absl::Milliseconds(50);
    bool saw_rejection = false;
  };
  ASSIGN_OR_RETURN(const Namespace target, FindNamespace(read.tx(), request.parent()));
  std::any& memo = read.tx().Memo("wait");
  // It pauses before the first count too, so that a client which has just connected is counted.
  const bool is_new = !memo.has_value();
  if (is_new) {
    const absl::Duration asked =
        request.has_timeout() ? rpc::FromProto(request.timeout()) : kLongestWait;
    memo = Wait{absl::Now() + std::min(asked, kLongestWait)};
  }
  Wait& wait = std::any_cast<Wait&>(memo);
  if (!is_new) {
    ASSIGN_OR_RETURN(v1::WaitForClientsResponse arrival, ArrivalAt(read, target));
    if (!arrival.rejected().empty() && !std::exchange(wait.saw_rejection, true)) {
      wait.deadline = absl::Now() + kRejectionGrace;
    }
    const bool is_settled =
        arrival.pending().empty() && arrival.state() != v1::WaitForClientsResponse::STATE_WAITING;
    if (is_settled || absl::Now() >= wait.deadline) return arrival;
    wait.pause = std::min({wait.pause * 1.2, absl::Seconds(1), wait.deadline - absl::Now()});
  }
  return read.tx().RestartAfter([pause = wait.pause] { absl::SleepFor(pause); });
}

absl::StatusOr<v1::CountPickedClientsResponse> CountPickedClients(
    Read& read, const v1::CountPickedClientsRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kBranch}));
  ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(read.tx(), name));
  return CountPicked(read.tx(), branch, request.rules());
}

}  // namespace

void AddClientHandlers(Router& router) {
  router.AddAll(RecordReport, ListClients, SummarizeClients, WaitForClients, CountPickedClients);
}

}  // namespace serin::admin
