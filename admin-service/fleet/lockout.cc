#include "admin-service/fleet/lockout.h"

#include "admin-service/config/releases/load_directory.h"
#include "admin-service/fleet/client_visitor.h"
#include "admin-service/fleet/session_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/changelog/decode.h"
#include "common/model/resolution/withheld.h"

namespace serin::admin {
namespace {

// Such a client is refused where others get the keys that are not secret.
bool NeedsEverySecret(const v1::Client& client) {
  return client.protocol() == v1::Client::PROTOCOL_SPRING;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> FindLockedOut(
    db::Transaction& tx, const Namespace& ns, const internal::v1::ServedNamespace& announced) {
  std::vector<std::string> names;
  const Id readers = ns.is_public && !ns.is_override() ? Id() : ns.name.app;
  ASSIGN_OR_RETURN(std::vector<StoredSession> sessions,
                   LoadServedSessions(tx, ns.environment_id, readers, ns.name.ns));
  std::erase_if(sessions, [&](const StoredSession& stored) {
    const v1::Client& client = stored.session.client();
    const bool is_own = Id(client.app()) == ns.name.app;
    if (is_own && !client.access_key().empty()) return true;
    return !NeedsEverySecret(client) && !(is_own && announced.whole_releases());
  });
  if (sessions.empty()) return names;

  ASSIGN_OR_RETURN(const std::vector<Client> clients, ClientsIn(sessions));
  ASSIGN_OR_RETURN(const Directory before,
                   LoadDirectory(tx, ns.environment_id, clients, ns.name.ns));
  const changelog::Entry entry{changelog::kReleases,
                               Directory::Key(ns.name.app, ns.name.cluster, ns.name.ns),
                               announced.SerializeAsString()};
  ASSIGN_OR_RETURN(auto states, changelog::DecodeReleases(tx, {entry}, before));
  Directory after = before;
  after.Put(entry.key, std::move(states.front()).value_or(ServedNamespace()));

  for (size_t i = 0; i < sessions.size(); ++i) {
    const v1::Client& who = sessions[i].session.client();
    const bool has_key = !who.access_key().empty();
    const auto is_served = [&](const Directory& directory) {
      const absl::StatusOr<Layers> served = directory.Resolve(clients[i], ns.name.ns, has_key);
      if (!served.ok() || !NeedsEverySecret(who)) return served.ok();
      return FirstWithheld(LayersWithSecrets(directory, clients[i], ns.name.ns, has_key),
                           *served) == nullptr;
    };
    if (is_served(before) && !is_served(after)) names.push_back(NameOfClient(who));
  }
  return names;
}

absl::Status GuardLiveClients(Write& write, const std::vector<ResourceName>& namespaces,
                              const Id& waived_app) {
  ASSIGN_OR_RETURN(const LiveClients live, FindLiveClients(write.tx(), namespaces, waived_app));
  if (live.count == 0) return absl::OkStatus();
  const std::vector<std::string> names = ToVector(live.some, NameOfClient);
  return Error(reasons::kInUse, "it is read by ", live.count,
               live.count == 1 ? " live client" : " live clients",
               waived_app.empty() ? "" : " outside its app", live.count == 1 ? ", " : ", such as ",
               QuoteSome(names),
               ". Running clients keep a deleted namespace's last values, so publish an empty "
               "release first if they should lose them; then stop the clients, or force it");
}

}  // namespace serin::admin
