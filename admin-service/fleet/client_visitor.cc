#include "admin-service/fleet/client_visitor.h"

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "absl/strings/match.h"

#include "admin-service/config/releases/load_directory.h"
#include "admin-service/core/conventions.h"
#include "common/base/macros.h"
#include "common/model/resolution/view.h"

namespace serin::admin {
namespace {

using Reported = internal::v1::ClientSession::Namespace;

bool HasOrExpects(const ResourceName& target, const Reported& reported, const Layers& expected) {
  const std::string prefix = target.str() + "/";
  const auto within = [&prefix](const std::string& release) {
    return absl::StartsWithIgnoreCase(release, prefix);
  };
  const auto expected_within = [&](const Layer& layer) {
    return within(layer.current.release->name);
  };
  return std::ranges::any_of(reported.releases(), within) ||
         std::ranges::any_of(expected, expected_within);
}

v1::Client::Progress ProgressOf(const StoredSession& stored, const Reported& reported,
                                const Layers& expected) {
  if (reported.view_id() != (expected.empty() ? "" : ViewId(expected))) {
    return stored.watching ? v1::Client::PROGRESS_PENDING : v1::Client::PROGRESS_NOT_WATCHING;
  }
  if (reported.state() == v1::Client::STATE_REJECTED) return v1::Client::PROGRESS_REJECTED;
  if (reported.state() == v1::Client::STATE_RETRYING) return v1::Client::PROGRESS_PENDING;
  const bool owes_a_report =
      stored.session.will_report() && reported.state() == v1::Client::STATE_DELIVERED;
  return owes_a_report ? v1::Client::PROGRESS_PENDING : v1::Client::PROGRESS_CURRENT;
}

// The releases of one namespace in a view.
struct Holding {
  int64_t release = 0;
  std::string branch;
  int64_t branch_release = 0;
};

Holding HoldingOf(const ResourceName& ns,
                  const google::protobuf::RepeatedPtrField<std::string>& releases) {
  Holding holding;
  for (const std::string& release : releases) {
    const absl::StatusOr<ResourceName> name = ResourceName::Parse(release);
    if (!name.ok() || name->Namespace() != ns) continue;
    if (name->branch.empty()) {
      holding.release = name->release;
    } else {
      holding.branch = name->branch.str();
      holding.branch_release = name->release;
    }
  }
  return holding;
}

void NoteReleases(const ResourceName& ns, const Reported& reported, v1::Client& client) {
  *client.mutable_releases() = reported.releases();
  const Holding sent = HoldingOf(ns, reported.releases());
  client.set_release(sent.release);
  client.set_branch(sent.branch);
  client.set_branch_release(sent.branch_release);
  const Holding running = HoldingOf(ns, reported.running_releases());
  client.set_running_release(running.release);
  client.set_running_branch(running.branch);
  client.set_running_branch_release(running.branch_release);
}

// What a session holds of the namespace or branch `target`, and its progress towards the `expected`
// layers. Unset if it is not one of the target's clients. Reads no clock or store.
std::optional<v1::Client> ClientStatusOf(const StoredSession& stored, const Layers& expected,
                                         const ResourceName& target, bool would_read) {
  const auto& namespaces = stored.session.namespaces();
  const auto reported = std::ranges::find(namespaces, target.ns.key(), &Reported::key);
  if (reported == namespaces.end()) return std::nullopt;
  if (!would_read && !HasOrExpects(target, *reported, expected)) return std::nullopt;

  v1::Client client = stored.session.client();
  client.set_view_id(reported->view_id());
  NoteReleases(target.Namespace(), *reported, client);
  client.set_can_reject(stored.session.will_report() && !stored.session.cannot_reject());
  client.set_said_goodbye(stored.session.said_goodbye());
  client.set_state(reported->state());
  client.set_reason(reported->reason());
  client.set_progress(ProgressOf(stored, *reported, expected));
  client.set_watching(stored.watching);
  client.set_replica_lost(stored.replica_lost);
  *client.mutable_connect_time() = ToTimestamp(stored.connect_time);
  *client.mutable_update_time() = ToTimestamp(stored.update_time);
  if (stored.depart_time) *client.mutable_depart_time() = ToTimestamp(*stored.depart_time);
  return client;
}

// The keys of the target's app, and of those of the clients' apps that exist.
absl::StatusOr<std::set<std::string>> ExistingApps(db::Transaction& tx, const Namespace& target,
                                                   const std::vector<Client>& clients) {
  std::set<std::string> existing{target.name.app.key()};
  std::set<std::string> others;
  for (const Client& client : clients) {
    if (client.app != target.name.app) others.insert(client.app.key());
  }
  if (others.empty()) return existing;
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT name_key FROM apps WHERE name_key = ANY($1)",
                            {std::vector<std::string>(others.begin(), others.end())}));
  for (const db::Row& row : rows) existing.insert(row.Text("name_key"));
  return existing;
}

// A client that is refused keeps its last good view, like one that rejects `expected`.
void NoteRefusal(const absl::Status& refusal, const StoredSession& stored, const Layers& expected,
                 v1::Client& client) {
  const auto came_after_it_left = [&stored](const Layer& layer) {
    return stored.depart_time && *stored.depart_time < layer.current.release->create_time;
  };
  if (std::ranges::any_of(expected, came_after_it_left)) return;
  client.set_state(v1::Client::STATE_REJECTED);
  // Nobody waits for one that only fetches now and then, which may have a key by now.
  if (stored.watching) client.set_progress(v1::Client::PROGRESS_REJECTED);
  client.set_reason(std::string(refusal.message()));
}

}  // namespace

absl::StatusOr<Client> ClientIn(const v1::Client& who) {
  ASSIGN_OR_RETURN(Client client, Client::From({.app = who.app(),
                                                .cluster = who.cluster(),
                                                .data_center = who.data_center(),
                                                .ip = who.ip()}));
  // Checked when reported. Replacing invalid UTF-8 may since have taken them past their limits.
  client.id = who.id();
  client.labels.assign(who.labels().begin(), who.labels().end());
  client.is_isolated = who.protocol() == v1::Client::PROTOCOL_NACOS;
  return client;
}

absl::StatusOr<std::vector<Client>> ClientsIn(const std::vector<StoredSession>& sessions) {
  std::vector<Client> clients;
  for (const StoredSession& stored : sessions) {
    ASSIGN_OR_RETURN(clients.emplace_back(), ClientIn(stored.session.client()));
  }
  return clients;
}

absl::Status VisitClients(db::Transaction& tx, const Namespace& target, absl::Time departed_since,
                          std::string after_id, ClientVisitor visit) {
  constexpr size_t kBatch = 2000;
  while (true) {
    ASSIGN_OR_RETURN(std::vector<StoredSession> sessions,
                     LoadSessions(tx, target, departed_since, after_id, kBatch));
    ASSIGN_OR_RETURN(const std::vector<Client> clients, ClientsIn(sessions));
    ASSIGN_OR_RETURN(const Directory directory,
                     LoadDirectory(tx, target.environment_id, clients, target.name.ns));
    ASSIGN_OR_RETURN(const std::set<std::string> apps, ExistingApps(tx, target, clients));
    for (size_t i = 0; i < sessions.size(); ++i) {
      after_id = sessions[i].session.id();
      const bool has_key = !sessions[i].session.client().access_key().empty();
      absl::StatusOr<Layers> served = directory.Resolve(clients[i], target.name.ns, has_key);
      // A refusal that is over, or is for another namespace, says nothing about this release.
      sessions[i].counts_in_rollouts =
          !(sessions[i].was_refused() && served.ok()) && apps.contains(clients[i].app.key()) &&
          directory.RolloutMayPick(clients[i], target.name.app, has_key);
      // A stream that has been refused says so itself, and is pending until it tries again.
      const absl::Status refusal = sessions[i].was_refused() ? absl::OkStatus() : served.status();
      const Layers expected =
          served.ok() ? *std::move(served)
                      : directory.ResolveIgnoringRefusal(clients[i], target.name.ns, has_key);
      const bool would_read =
          target.parent == nullptr &&
          directory.WouldRead(clients[i], target.name.app, target.name.cluster, target.name.ns);
      std::optional<v1::Client> shown =
          ClientStatusOf(sessions[i], expected, target.name, would_read);
      if (shown && !refusal.ok()) NoteRefusal(refusal, sessions[i], expected, *shown);
      if (shown && !visit(sessions[i], expected, *shown)) return absl::OkStatus();
    }
    if (sessions.size() < kBatch) return absl::OkStatus();
  }
}

}  // namespace serin::admin
