#include "common/resolution/directory.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace serin {

std::string Directory::Key(const Id& app, const Id& cluster, const Id& ns) {
  return absl::StrCat(app.key(), "/", cluster.key(), "/", ns.key());
}

absl::string_view Directory::NamespaceIn(absl::string_view key) {
  return key.substr(key.rfind('/') + 1);
}

absl::string_view Directory::AppIn(absl::string_view key) { return key.substr(0, key.find('/')); }

absl::InlinedVector<const Id*, 3> Directory::ClustersToTry(const Client& client) {
  absl::InlinedVector<const Id*, 3> clusters;
  // Asking for `default` is no preference, so the data centre comes before it.
  if (client.cluster != DefaultCluster()) clusters.push_back(&client.cluster);
  if (!client.data_center.empty()) clusters.push_back(&client.data_center);
  clusters.push_back(&DefaultCluster());
  return clusters;
}

absl::InlinedVector<const Id*, 2> Directory::AppsToRead(const Client& client, const Id& ns) const {
  absl::InlinedVector<const Id*, 2> apps;
  const Id* owner = PublicOwner(ns.key());
  if (owner != nullptr && *owner != client.app) apps.push_back(owner);
  if (!client.app.empty()) apps.push_back(&client.app);
  return apps;
}

Layers Directory::Resolve(const Client& client, const Id& ns) const {
  Layers layers;
  for (const Id* app : AppsToRead(client, ns)) AddLayers(client, *app, ns, layers);
  return layers;
}

void Directory::AddLayers(const Client& client, const Id& app, const Id& ns, Layers& layers) const {
  const bool is_public = app != client.app;
  for (const Id* cluster : ClustersToTry(client)) {
    const ServedNamespace* served = Find(Key(app, *cluster, ns));
    if (served == nullptr) continue;

    const ServedBranch* picked = nullptr;
    Match best;
    for (const ServedBranch& branch : served->branches) {
      if (const Match match = branch.rules.Pick(client); match.rank() > best.rank()) {
        picked = &branch;
        best = match;
      }
    }
    const bool published = served->current.release != nullptr;
    if (published) layers.push_back({served->current, is_public});
    if (picked != nullptr) layers.push_back({picked->current, is_public, best});
    if (published || picked != nullptr) return;
  }
}

const ServedNamespace* Directory::Find(absl::string_view key) const {
  const auto found = namespaces_.find(key);
  return found == namespaces_.end() ? nullptr : &found->second;
}

const Id* Directory::PublicOwner(absl::string_view ns_key) const {
  const auto found = public_owners_.find(ns_key);
  return found == public_owners_.end() ? nullptr : &found->second;
}

void Directory::Put(const std::string& key, ServedNamespace served) {
  namespaces_.insert_or_assign(key, std::move(served));
}

void Directory::PutPublic(const std::string& ns_key, Id owner) {
  public_owners_.insert_or_assign(ns_key, std::move(owner));
}

}  // namespace serin
