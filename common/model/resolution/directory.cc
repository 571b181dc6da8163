#include "common/model/resolution/directory.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/files/layering.h"
#include "common/model/format.h"
#include "common/model/resolution/withheld.h"

namespace serin {
namespace {

std::shared_ptr<const Release> OpenPartOf(const std::shared_ptr<const Release>& release) {
  return release == nullptr || release->without_secrets == nullptr ? release
                                                                   : release->without_secrets;
}

// Whether a client has nothing of a file once it is served `release`, or only the open part of
// that.
bool LacksTheFile(const Release& release, bool is_withheld, bool lacked_it) {
  if (!is_withheld && !lacked_it) return false;
  const bool is_whole = std::ranges::count(release.content, kContentKey, &Entry::key) > 0;
  if (is_whole) return is_withheld && release.without_secrets->content.empty();
  return lacked_it || std::ranges::any_of(release.content, &Entry::is_wholly_secret);
}

const ServedNamespace* PickLayers(const Directory& directory, const Client& client, const Id& app,
                                  const Id& ns, bool has_access_key, Layers& layers) {
  const bool is_public = app != client.app;
  const Format format = FormatOf(ns.str());
  for (const Id* cluster : Directory::ClustersToTry(client)) {
    const ServedNamespace* served = directory.Find(Directory::Key(app, *cluster, ns));
    if (served == nullptr) continue;

    const ServedBranch* picked = nullptr;
    Match best;
    for (const ServedBranch& branch : served->branches) {
      if (branch.in_rollout && !directory.RolloutMayPick(client, app, has_access_key)) continue;
      if (const Match match = branch.rules.Pick(client); match.rank() > best.rank()) {
        picked = &branch;
        best = match;
      }
    }
    const bool published = served->current.release != nullptr;
    if (published) layers.push_back({served->current, is_public, format});
    if (picked != nullptr) layers.push_back({picked->current, is_public, format, best});
    if (published || picked != nullptr) return served;
  }
  return nullptr;
}

}  // namespace

Layers LayersWithSecrets(const Directory& directory, const Client& client, const Id& ns,
                         bool has_access_key) {
  Layers layers;
  for (const Id* app : directory.AppsToRead(client, ns))
    PickLayers(directory, client, *app, ns, has_access_key, layers);
  return layers;
}

const Layer* FirstWithheld(const Layers& with_secrets, const Layers& served) {
  for (size_t i = 0; i < with_secrets.size(); ++i) {
    const auto& release = with_secrets[i].current.release;
    const bool is_served = i < served.size() && served[i].current.release == release;
    if (!is_served && release->without_secrets != nullptr) return &with_secrets[i];
  }
  return nullptr;
}

std::shared_ptr<const Release> WithoutSecrets(const Release& release, Format format) {
  if (std::ranges::none_of(release.content, &Entry::secret)) return nullptr;
  // A uid of its own, so that a view's id never stands for two contents.
  Release open{.uid = absl::StrCat(release.uid, " without ", release.secrecy),
               .name = release.name,
               .create_time = release.create_time};
  for (const Entry& entry : release.content) {
    if (std::optional<Entry> rest = WithoutSecretKeys(format, entry))
      open.content.push_back(*std::move(rest));
  }
  return std::make_shared<const Release>(std::move(open));
}

std::string Directory::Key(const Id& app, const Id& cluster, const Id& ns) {
  return absl::StrCat(app.key(), "/", cluster.key(), "/", ns.key());
}

absl::string_view Directory::NamespaceIn(absl::string_view key) {
  return key.substr(key.rfind('/') + 1);
}

absl::string_view Directory::AppIn(absl::string_view key) { return key.substr(0, key.find('/')); }

absl::InlinedVector<const Id*, 3> Directory::ClustersToTry(const Client& client) {
  if (client.is_isolated) return {&client.cluster};
  absl::InlinedVector<const Id*, 3> clusters;
  // Asking for `default` is no preference, so the data centre comes before it.
  if (client.cluster != DefaultCluster()) clusters.push_back(&client.cluster);
  if (!client.data_center.empty()) clusters.push_back(&client.data_center);
  clusters.push_back(&DefaultCluster());
  return clusters;
}

absl::InlinedVector<const Id*, 2> Directory::AppsToRead(const Client& client, const Id& ns) const {
  absl::InlinedVector<const Id*, 2> apps;
  const Id* owner = client.is_isolated ? nullptr : PublicOwner(ns.key());
  if (owner != nullptr && *owner != client.app) apps.push_back(owner);
  if (!client.app.empty()) apps.push_back(&client.app);
  return apps;
}

bool Directory::WouldRead(const Client& client, const Id& app, const Id& cluster,
                          const Id& ns) const {
  if (std::ranges::none_of(AppsToRead(client, ns), [&app](const Id* one) { return *one == app; }))
    return false;
  for (const Id* tried : ClustersToTry(client)) {
    if (*tried == cluster) return true;
    const ServedNamespace* served = Find(Key(app, *tried, ns));
    if (served != nullptr && served->current.release != nullptr) return false;
  }
  return false;
}

absl::StatusOr<Layers> Directory::Resolve(const Client& client, const Id& ns,
                                          bool has_access_key) const {
  Layers layers;
  bool lacks_the_file = false;
  for (const Id* app : AppsToRead(client, ns)) {
    const size_t first = layers.size();
    const ServedNamespace* served = AddLayers(client, *app, ns, has_access_key, layers);
    if (served == nullptr) continue;
    const bool is_trusted =
        has_access_key && (*app == client.app || served->secret_readers.contains(client.app));
    for (size_t i = first; i < layers.size(); ++i) {
      ServedRelease& current = layers[i].current;
      const bool is_withheld = !is_trusted && current.release->without_secrets != nullptr;
      if (is_withheld && *app == client.app && served->whole_releases) {
        return Error(reasons::kAccessKeyNeeded, "namespace ", ns.str(), " has secrets, so a valid ",
                     "access key of app ", Quote(app->str()), " is needed for it");
      }
      if (layers[i].format != Format::kProperties)
        lacks_the_file = LacksTheFile(*current.release, is_withheld, lacks_the_file);
      if (!is_trusted) current = {OpenPartOf(current.release), OpenPartOf(current.previous)};
    }
  }
  // A client would mistake an empty file, or a lower layer's, for the one that is withheld.
  if (lacks_the_file) layers.clear();
  return layers;
}

Layers Directory::ResolveIgnoringRefusal(const Client& client, const Id& ns,
                                         bool has_access_key) const {
  absl::StatusOr<Layers> served = Resolve(client, ns, has_access_key);
  return served.ok() ? *std::move(served) : *Resolve(client, ns, /*has_access_key=*/true);
}

bool Directory::RolloutMayPick(const Client& client, const Id& owner, bool has_access_key) const {
  return has_access_key ||
         (!apps_with_keys_.contains(owner.key()) && !apps_with_keys_.contains(client.app.key()));
}

const ServedNamespace* Directory::AddLayers(const Client& client, const Id& app, const Id& ns,
                                            bool has_access_key, Layers& layers) const {
  return PickLayers(*this, client, app, ns, has_access_key, layers);
}

const ServedNamespace* Directory::Find(absl::string_view key) const {
  const auto found = namespaces_.find(key);
  return found == namespaces_.end() ? nullptr : &found->second;
}

const Id* Directory::PublicOwner(absl::string_view ns_key) const {
  const auto found = public_owners_.find(ns_key);
  return found == public_owners_.end() ? nullptr : &found->second;
}

bool Directory::IsCurrent(const Release& release) const {
  const ServedNamespace* served = Find(absl::AsciiStrToLower(release.spelled_key));
  const auto is_at_it = [&release](const ServedRelease& current) {
    const Release* held = current.release.get();
    return held != nullptr && (held == &release || held->without_secrets.get() == &release);
  };
  return served != nullptr &&
         (is_at_it(served->current) ||
          std::ranges::any_of(served->branches, is_at_it, &ServedBranch::current));
}

std::vector<std::shared_ptr<const Release>> Directory::CurrentReleases() const {
  std::vector<std::shared_ptr<const Release>> releases;
  for (const auto& [key, served] : namespaces_) {
    if (served.current.release != nullptr) releases.push_back(served.current.release);
    for (const ServedBranch& branch : served.branches) releases.push_back(branch.current.release);
  }
  return releases;
}

void Directory::Put(const std::string& key, ServedNamespace served) {
  namespaces_.insert_or_assign(key, std::move(served));
}

void Directory::PutPublic(const std::string& ns_key, Id owner) {
  public_owners_.insert_or_assign(ns_key, std::move(owner));
}

bool Directory::SetHasAccessKeys(const std::string& app_key, bool has_keys) {
  return has_keys ? apps_with_keys_.insert(app_key).second : apps_with_keys_.erase(app_key) > 0;
}

std::vector<std::string> Directory::PublicNamespacesOf(absl::string_view app_key) const {
  std::vector<std::string> ns_keys;
  for (const auto& [ns_key, owner] : public_owners_) {
    if (owner.key() == app_key) ns_keys.push_back(ns_key);
  }
  return ns_keys;
}

}  // namespace serin
