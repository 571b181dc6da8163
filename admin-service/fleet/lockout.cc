#include "admin-service/fleet/lockout.h"

#include "admin-service/config/releases/load_directory.h"
#include "admin-service/fleet/client_visitor.h"
#include "admin-service/fleet/session_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/changelog/decode.h"

namespace serin::admin {

absl::StatusOr<std::vector<std::string>> FindLockedOut(
    db::Transaction& tx, const Namespace& ns, const internal::v1::ServedNamespace& announced) {
  std::vector<std::string> names;
  if (!announced.whole_releases()) return names;
  ASSIGN_OR_RETURN(std::vector<StoredSession> sessions,
                   LoadServedSessions(tx, ns.environment_id, ns.name.app, ns.name.ns));
  std::erase_if(sessions, [](const StoredSession& stored) {
    return !stored.session.client().access_key().empty();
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
    const auto is_served = [&](const Directory& directory) {
      return directory.Resolve(clients[i], ns.name.ns, /*has_access_key=*/false).ok();
    };
    if (is_served(before) && !is_served(after)) {
      names.push_back(NameOfClient(sessions[i].session.client()));
    }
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
