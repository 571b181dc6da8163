#include "admin-service/config/releases/load_directory.h"

#include <set>
#include <string>
#include <utility>

#include "admin-service/core/lost_entries.h"
#include "common/base/macros.h"
#include "common/changelog/decode.h"
#include "common/changelog/snapshot.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin {
namespace {

// After a restore, clients are served what the replicas hold.
absl::StatusOr<std::vector<internal::v1::Snapshot>> LostOf(db::Transaction& tx,
                                                           int64_t environment_id,
                                                           const char* group,
                                                           const std::set<std::string>& keys) {
  LogKeys asked{environment_id};
  for (const std::string& key : keys) asked.Add(group, key);
  return FindLostAmong(tx, asked);
}

absl::StatusOr<Id> LoadOwner(db::Transaction& tx, int64_t environment_id, const Id& ns) {
  ASSIGN_OR_RETURN(const auto lost,
                   LostOf(tx, environment_id, changelog::kPublicNamespaces, {ns.key()}));
  if (!lost.empty())
    return changelog::DecodePublicOwner(changelog::FromSnapshot(lost.front().entries(0)));
  ASSIGN_OR_RETURN(
      const auto owners,
      changelog::ReadKeys(tx, environment_id, changelog::kPublicNamespaces, {ns.key()}));
  return owners.empty() ? Id() : changelog::DecodePublicOwner(owners.front());
}

absl::Status LoadNamespaces(db::Transaction& tx, int64_t environment_id, std::set<std::string> keys,
                            Directory& directory) {
  ASSIGN_OR_RETURN(const auto lost, LostOf(tx, environment_id, changelog::kReleases, keys));
  for (const internal::v1::Snapshot& content : lost) keys.erase(content.entries(0).key());
  ASSIGN_OR_RETURN(const auto entries, changelog::ReadKeys(tx, environment_id, changelog::kReleases,
                                                           {keys.begin(), keys.end()}));
  ASSIGN_OR_RETURN(auto states, changelog::DecodeReleases(tx, entries, directory));
  for (size_t i = 0; i < entries.size(); ++i) {
    if (auto& state = states[i]) directory.Put(entries[i].key, *std::move(state));
  }
  for (const internal::v1::Snapshot& content : lost) {
    const changelog::Entry entry = changelog::FromSnapshot(content.entries(0));
    ASSIGN_OR_RETURN(states, changelog::DecodeReleases(changelog::ReleasesIn(content), {entry}));
    if (auto& state = states.front()) directory.Put(entry.key, *std::move(state));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Directory> LoadDirectory(db::Transaction& tx, int64_t environment_id,
                                        const std::vector<Client>& clients, const Id& ns) {
  Directory directory;
  ASSIGN_OR_RETURN(const Id owner, LoadOwner(tx, environment_id, ns));
  if (!owner.empty()) directory.PutPublic(ns.key(), owner);

  std::set<std::string> keys;
  std::set<std::string> apps{owner.key()};
  for (const Client& client : clients) {
    apps.insert(client.app.key());
    for (const Id* cluster : Directory::ClustersToTry(client)) {
      keys.insert(Directory::Key(client.app, *cluster, ns));
      if (!owner.empty()) keys.insert(Directory::Key(owner, *cluster, ns));
    }
  }
  RETURN_IF_ERROR(LoadNamespaces(tx, environment_id, std::move(keys), directory));
  ASSIGN_OR_RETURN(
      const auto access,
      changelog::ReadKeys(tx, environment_id, changelog::kAccessKeys, {apps.begin(), apps.end()}));
  for (const changelog::Entry& entry : access) {
    ASSIGN_OR_RETURN(const auto listed, changelog::DataOf<internal::v1::AccessKeys>(entry));
    directory.SetHasAccessKeys(entry.key, !listed.keys().empty());
  }
  return directory;
}

}  // namespace serin::admin
