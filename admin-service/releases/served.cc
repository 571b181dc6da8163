#include "admin-service/releases/served.h"

#include <set>
#include <string>
#include <utility>

#include "common/changelog/decode.h"
#include "common/status/macros.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin {

absl::StatusOr<Directory> LoadDirectory(db::Transaction& tx, int64_t environment_id,
                                        const std::vector<const Client*>& clients, const Id& ns) {
  Directory directory;
  ASSIGN_OR_RETURN(
      const auto owners,
      changelog::ReadKeys(tx, environment_id, changelog::kPublicNamespaces, {ns.key()}));
  Id owner;
  if (!owners.empty()) {
    ASSIGN_OR_RETURN(owner, changelog::DecodePublicOwner(owners.front()));
  }
  if (!owner.empty()) directory.PutPublic(ns.key(), owner);

  std::set<std::string> keys;
  std::set<std::string> apps{owner.key()};
  for (const Client* client : clients) {
    apps.insert(client->app.key());
    for (const Id* cluster : Directory::ClustersToTry(*client)) {
      keys.insert(Directory::Key(client->app, *cluster, ns));
      if (!owner.empty()) keys.insert(Directory::Key(owner, *cluster, ns));
    }
  }
  ASSIGN_OR_RETURN(const auto entries, changelog::ReadKeys(tx, environment_id, changelog::kReleases,
                                                           {keys.begin(), keys.end()}));
  ASSIGN_OR_RETURN(auto states, changelog::DecodeReleases(tx, entries, directory));
  for (size_t i = 0; i < entries.size(); ++i) {
    if (auto& state = states[i]) directory.Put(entries[i].key, *std::move(state));
  }
  ASSIGN_OR_RETURN(
      const auto access,
      changelog::ReadKeys(tx, environment_id, changelog::kAccessKeys, {apps.begin(), apps.end()}));
  for (const changelog::Entry& entry : access) {
    ASSIGN_OR_RETURN(const auto listed, changelog::DataOf<internal::v1::AccessKeys>(entry));
    directory.SetHasKeys(entry.key, !listed.keys().empty());
  }
  return directory;
}

}  // namespace serin::admin
