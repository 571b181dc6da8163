#include "admin-service/fleet/client_visitor.h"

#include <set>
#include <vector>

#include "admin-service/config/releases/load_directory.h"
#include "admin-service/fleet/client_status.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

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

absl::StatusOr<Client> ClientIn(const StoredSession& stored) {
  const v1::Client& who = stored.session.client();
  ASSIGN_OR_RETURN(Client client, Client::From({.app = who.app(),
                                                .cluster = who.cluster(),
                                                .data_center = who.data_center(),
                                                .ip = who.ip()}));
  // Checked when reported. Replacing invalid UTF-8 may since have taken them past their limits.
  client.id = who.id();
  client.labels.assign(who.labels().begin(), who.labels().end());
  return client;
}

absl::StatusOr<std::vector<Client>> ClientsIn(const std::vector<StoredSession>& sessions) {
  std::vector<Client> clients;
  for (const StoredSession& stored : sessions) {
    ASSIGN_OR_RETURN(clients.emplace_back(), ClientIn(stored));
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
      std::optional<v1::Client> shown = ClientStatusOf(sessions[i], expected, target.name);
      if (shown && !refusal.ok()) NoteRefusal(refusal, sessions[i], expected, *shown);
      if (shown && !visit(sessions[i], expected, *shown)) return absl::OkStatus();
    }
    if (sessions.size() < kBatch) return absl::OkStatus();
  }
}

}  // namespace serin::admin
