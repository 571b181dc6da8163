#include "admin-service/clients/census.h"

#include <vector>

#include "admin-service/clients/standing.h"
#include "admin-service/releases/served.h"
#include "common/status/macros.h"

namespace serin::admin {

absl::StatusOr<Client> ClientIn(const StoredSession& stored) {
  const v1::Client& who = stored.session.client();
  ASSIGN_OR_RETURN(Client client, Client::From({.app = who.app(),
                                                .cluster = who.cluster(),
                                                .data_center = who.data_center(),
                                                .ip = who.ip()}));
  // Already held to their limits, which mending them into UTF-8 may have passed.
  client.id = who.id();
  client.labels.assign(who.labels().begin(), who.labels().end());
  return client;
}

absl::Status VisitClients(db::Transaction& tx, const Namespace& target, absl::Time departed_since,
                          std::string after_id, ClientVisitor visit) {
  constexpr size_t kBatch = 2000;
  while (true) {
    ASSIGN_OR_RETURN(const std::vector<StoredSession> sessions,
                     LoadSessions(tx, target, departed_since, after_id, kBatch));
    std::vector<Client> clients(sessions.size());
    std::vector<const Client*> pointers;
    for (size_t i = 0; i < sessions.size(); ++i) {
      ASSIGN_OR_RETURN(clients[i], ClientIn(sessions[i]));
      pointers.push_back(&clients[i]);
    }
    ASSIGN_OR_RETURN(const Directory directory,
                     LoadDirectory(tx, target.environment_id, pointers, target.name.ns));
    for (size_t i = 0; i < sessions.size(); ++i) {
      after_id = sessions[i].session.id();
      const bool has_key = !sessions[i].session.client().access_key().empty();
      absl::StatusOr<Layers> served = directory.Resolve(clients[i], target.name.ns, has_key);
      // A client that is refused its release has yet to get it.
      if (!served.ok())
        served = directory.Resolve(clients[i], target.name.ns, /*has_access_key=*/true);
      ASSIGN_OR_RETURN(const Layers meant, std::move(served));
      std::optional<v1::Client> standing = StandingOf(sessions[i], meant, target.name);
      if (standing && !visit(sessions[i], meant, *standing)) return absl::OkStatus();
    }
    if (sessions.size() < kBatch) return absl::OkStatus();
  }
}

}  // namespace serin::admin
