#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/model/content.h"
#include "common/model/format.h"
#include "common/model/resolution/client.h"
#include "common/model/resolution/rules.h"

namespace serin {

// A published release, as it is held in memory. It is shared as const.
struct Release {
  // Random, so that no two releases ever share one, even after a restore.
  std::string uid;
  // The resource name.
  std::string name;
  // Its namespace's key in the directory, with the ids as they are spelled.
  std::string spelled_key;
  absl::Time create_time;
  Content content;
  // Identifies the set of keys that were secret when the release was read.
  std::string secrecy;
  // What a client gets that may not have its secrets. Null if it has none.
  std::shared_ptr<const Release> without_secrets;
  int64_t number = 0;
};

std::shared_ptr<const Release> WithoutSecrets(const Release& release, Format format);

// The release that a namespace or branch is at.
struct ServedRelease {
  std::shared_ptr<const Release> release;
  // The one it replaced, if that is known: what a client that has just reconnected may hold.
  std::shared_ptr<const Release> previous;
};

struct ServedBranch {
  Id id;
  Rules rules;
  ServedRelease current;
  // While a rollout has it, its rules apply only to the clients that RolloutMayPick.
  bool in_rollout = false;
};

// All that decides what one namespace's clients are served.
struct ServedNamespace {
  // Has no release if only a branch was published.
  ServedRelease current;
  // Oldest first. Each has a release.
  std::vector<ServedBranch> branches;
  // The other apps that its secrets are shared with.
  absl::flat_hash_set<Id> secret_readers;
  // If false, its own app's clients without an access key are served like another app's.
  bool whole_releases = true;
};

// One of the releases that a client's view is made of.
struct Layer {
  ServedRelease current;
  // Whether it is from another app's public namespace.
  bool is_public = false;
  Format format = Format::kProperties;
  // For a branch's release. Its term lasts only until the Directory changes.
  Match match;
};

// From the bottom up: public, public branch, own, own branch. Empty if nothing is published.
using Layers = absl::InlinedVector<Layer, 4>;

// What is published in one environment, and the rule for which of it a client gets. Config
// replicas hold a whole one; the admin service builds the part it needs. Not thread-safe.
class Directory {
 public:
  // A namespace's look-up key, here and in the change log.
  static std::string Key(const Id& app, const Id& cluster, const Id& ns);
  // The namespace's id in such a key.
  static absl::string_view NamespaceIn(absl::string_view key);
  static absl::string_view AppIn(absl::string_view key);

  // The clusters that a client is served from, in order. The first with a release wins outright.
  static absl::InlinedVector<const Id*, 3> ClustersToTry(const Client& client);

  // The apps whose releases of `ns` a client is served, from the bottom up.
  absl::InlinedVector<const Id*, 2> AppsToRead(const Client& client, const Id& ns) const;

  // Whether the client is served the namespace with these ids, or would be if it had a release.
  bool WouldRead(const Client& client, const Id& app, const Id& cluster, const Id& ns) const;

  // The releases that a client is served. This is also the one rule for secrets: they go only to a
  // client with an access key, and to another app's only if they are shared with it. A client that
  // may not have those of its own app gets ACCESS_KEY_NEEDED. Of another app's, it gets the
  // remaining keys, and nothing of a file that is secret as a whole.
  absl::StatusOr<Layers> Resolve(const Client& client, const Id& ns, bool has_access_key) const;
  // What Resolve gives or, for a client that it refuses, would give with an access key. Not for
  // serving.
  Layers ResolveIgnoringRefusal(const Client& client, const Id& ns, bool has_access_key) const;

  // Whether a rollout in a namespace of `owner` may put the client on its branch. Anybody can claim
  // to be a client, so one without an access key is left out once either app has access keys.
  bool RolloutMayPick(const Client& client, const Id& owner, bool has_access_key) const;

  // Null if there is none.
  const ServedNamespace* Find(absl::string_view key) const;
  const Id* PublicOwner(absl::string_view ns_key) const;

  // Whether its namespace or branch is at `release`.
  bool IsCurrent(const Release& release) const;
  // The release that each namespace and each branch is at.
  std::vector<std::shared_ptr<const Release>> CurrentReleases() const;

  void Put(const std::string& key, ServedNamespace served);
  void Erase(const std::string& key) { namespaces_.erase(key); }
  void PutPublic(const std::string& ns_key, Id owner);
  void ErasePublic(const std::string& ns_key) { public_owners_.erase(ns_key); }
  // Notes whether the app has an access key that is not disabled. True if that is a change.
  bool SetHasAccessKeys(const std::string& app_key, bool has_keys);
  // The lower-case ids of the app's public namespaces.
  std::vector<std::string> PublicNamespacesOf(absl::string_view app_key) const;

 private:
  // Appends `app`'s layers, and returns their namespace, or null if there are none.
  const ServedNamespace* AddLayers(const Client& client, const Id& app, const Id& ns,
                                   bool has_access_key, Layers& layers) const;

  absl::flat_hash_map<std::string, ServedNamespace> namespaces_;
  absl::flat_hash_map<std::string, Id> public_owners_;
  absl::flat_hash_set<std::string> apps_with_keys_;
};

}  // namespace serin
