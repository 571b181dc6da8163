#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "common/model/content.h"
#include "common/model/files/layering.h"
#include "common/model/resolution/directory.h"
#include "common/model/resolution/view.h"

// What clients would get from content that need not be published. Diffs, guards, schema checks and
// change requests all ask here, and the answer comes from the resolver that config replicas use.
namespace serin::admin {

// What one client is served.
struct ClientView : Merged {
  static ClientView Of(Layers layers);

  // The layer that `entry`, which is one of `entries`, comes from. For a composed file, the top
  // one.
  const Layer& LayerOf(const Entry* entry) const;
  // The name of the release that `entry` comes from, if that is another namespace's than `ns` or
  // its parent. Otherwise, and for null, empty.
  std::string OriginOf(const Entry* entry, const Namespace& ns) const;

  Layers layers;
};

// Tells which layer gives a key of a YAML or JSON file.
class KeyOrigins {
 public:
  explicit KeyOrigins(const Layers& layers);

  // An index into the layers.
  size_t Of(const std::string& key) const;

 private:
  std::vector<KeySet> keys_;
};

// What ClientView::OriginOf says of all that `layer` gives.
std::string OriginOf(const Layer& layer, const Namespace& ns);

// What the clients of a namespace or branch have, and what they get with its next release.
struct ReleaseViews {
  ClientView now;
  ClientView next;
};

// Content for a TrialDirectory, as release `number` of `ns`. 0 is for content that has no release.
std::shared_ptr<Release> TrialRelease(const Namespace& ns, int64_t number, Content content);

// A directory of one namespace definition in one environment, with the releases to try out.
class TrialDirectory {
 public:
  // A branch replaces any other of its parent, and picks every client.
  void Put(const Namespace& ns, std::shared_ptr<const Release> release);
  // What a client of the app of `ns` gets in `cluster`, with an access key.
  ClientView Serve(const Namespace& ns, const Id& cluster) const;

 private:
  Directory directory_;
};

// The clients of one namespace or branch, and all that they get from elsewhere: a branch's parent,
// the default cluster, and the public namespace under an override.
class Preview {
 public:
  // With `before_release`, the rest is taken as it was when that release of `ns` was made.
  static absl::StatusOr<Preview> Load(db::Transaction& tx, const Namespace& ns,
                                      int64_t before_release = 0);

  // What they get if `ns` publishes `own`.
  ClientView With(const EntryRefs& own) const;
  // What they get while `ns` has no release. For a branch, that is what its parent's clients get.
  ClientView Without() const;
  // What they get while `ns` is at release `number`, which holds `own`. 0 is before the first.
  ClientView At(int64_t number, const Content& own) const;

  // For an override in the default cluster, which also reaches the public namespace's other
  // clusters: a preview for the clients of each that has a release there, and no override.
  absl::StatusOr<std::vector<Preview>> InOtherClusters(db::Transaction& tx) const;
  const Id& cluster() const { return cluster_; }
  Format format() const { return ns_.format(); }

  // Takes the parent of a branch to be at this release, instead of the database's.
  void ReplaceParent(int64_t number, Content content);
  // The entries of a branch's parent. Empty for a namespace.
  EntryRefs parent() const { return parent_ ? RefsTo(parent_->content) : EntryRefs(); }

 private:
  explicit Preview(Namespace ns) : ns_(std::move(ns)), cluster_(ns_.name.cluster) {}
  ClientView Serve(std::shared_ptr<const Release> own) const;

  Namespace ns_;
  Id cluster_;
  TrialDirectory others_;
  std::shared_ptr<const Release> parent_;
};

// The default cluster's namespace, which another's clients follow until it has a release of its
// own. Unset if that has no release either.
absl::StatusOr<std::optional<Namespace>> FindFallback(db::Transaction& tx, const Namespace& ns);

}  // namespace serin::admin
