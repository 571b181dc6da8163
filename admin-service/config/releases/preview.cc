#include "admin-service/config/releases/preview.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/match.h"

#include "admin-service/config/releases/announce.h"
#include "admin-service/config/releases/release_store.h"
#include "admin-service/core/lookup.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/model/resolution/view.h"

namespace serin::admin {
namespace {

// The namespace that `app` has in `cluster` under the name of `ns`, if it has a release.
absl::StatusOr<std::optional<Namespace>> FindPublished(db::Transaction& tx, const Namespace& ns,
                                                       const Id& app, const Id& cluster) {
  const absl::StatusOr<Namespace> found =
      FindNamespace(tx, {app, ns.name.env, cluster, ns.name.ns});
  if (absl::IsNotFound(found.status())) return std::nullopt;
  RETURN_IF_ERROR(found.status());
  return found->current_release == 0 ? std::nullopt : std::optional(*found);
}

// The release that `other` was at when release `before` of `ns` was made or, with 0, is at now.
absl::StatusOr<int64_t> ReleaseAtThatTime(db::Transaction& tx, const Namespace& other,
                                          const Namespace& ns, int64_t before) {
  constexpr absl::string_view kSql = R"sql(
    SELECT max(number) FROM releases WHERE namespace_id = $1 AND (create_time, id) <
      (SELECT create_time, id FROM releases WHERE namespace_id = $2 AND number = $3))sql";
  if (before == 0) return other.current_release;
  return QueryInt(tx, "max", kSql, {other.id, ns.id, before});
}

// A public release as the clients of `app` get it: without its secrets, unless they are shared.
absl::StatusOr<std::shared_ptr<const Release>> AsSharedWith(db::Transaction& tx,
                                                            const Namespace& owner, const Id& app,
                                                            std::shared_ptr<Release> release) {
  ASSIGN_OR_RETURN(const internal::v1::ServedNamespace served, EntryFor(tx, owner));
  if (std::ranges::count(served.secret_readers(), app.key()) == 0) {
    release->without_secrets = WithoutSecrets(*release, owner.format());
  }
  return release;
}

}  // namespace

ClientView ClientView::Of(Layers layers) { return {Merge(layers), std::move(layers)}; }

const Layer& ClientView::LayerOf(const Entry* entry) const {
  if (composed != nullptr) return layers.back();
  return *std::ranges::find_if(layers, [entry](const Layer& layer) {
    const Content& content = layer.current.release->content;
    return !std::less()(entry, content.data()) &&
           std::less()(entry, content.data() + content.size());
  });
}

std::string ClientView::OriginOf(const Entry* entry, const Namespace& ns) const {
  return entry == nullptr ? "" : admin::OriginOf(LayerOf(entry), ns);
}

std::string OriginOf(const Layer& layer, const Namespace& ns) {
  const std::string& name = layer.current.release->name;
  return absl::StartsWith(name, ns.root().name.str() + "/") ? "" : name;
}

KeyOrigins::KeyOrigins(const Layers& layers) {
  for (const Layer& layer : layers) {
    keys_.emplace_back(layer.format,
                       ToVector(Overlay({}, RefsTo(layer.current.release->content)), &Entry::key));
  }
}

size_t KeyOrigins::Of(const std::string& key) const {
  size_t layer = keys_.size() - 1;
  while (layer > 0 && !keys_[layer].Meets(key)) --layer;
  return layer;
}

std::shared_ptr<Release> TrialRelease(const Namespace& ns, int64_t number, Content content) {
  return std::make_shared<Release>(
      Release{.uid = number == ns.current_release ? ns.current_release_uid : "",
              .name = number == 0 ? "" : ns.name.WithRelease(number).str(),
              .content = std::move(content),
              .number = number});
}

void TrialDirectory::Put(const Namespace& ns, std::shared_ptr<const Release> release) {
  if (ns.is_public) directory_.PutPublic(ns.name.ns.key(), ns.defined_by);
  const std::string key = Directory::Key(ns.name.app, ns.name.cluster, ns.name.ns);
  const ServedNamespace* known = directory_.Find(key);
  ServedNamespace served = known == nullptr ? ServedNamespace() : *known;
  if (ns.parent == nullptr) {
    served.current = {std::move(release)};
  } else {
    served.branches = {{ns.name.branch, Rules::Everyone(), {std::move(release)}}};
  }
  directory_.Put(key, std::move(served));
}

ClientView TrialDirectory::Serve(const Namespace& ns, const Id& cluster) const {
  return ClientView::Of(directory_.ResolveIgnoringRefusal({.app = ns.name.app, .cluster = cluster},
                                                          ns.name.ns, /*has_access_key=*/true));
}

absl::StatusOr<Preview> Preview::Load(db::Transaction& tx, const Namespace& ns,
                                      int64_t before_release) {
  Preview preview(ns);
  // Adds what `other` has published, and returns whether that is anything.
  const auto add = [&](const std::optional<Namespace>& other) -> absl::StatusOr<bool> {
    if (!other) return false;
    ASSIGN_OR_RETURN(const int64_t number, ReleaseAtThatTime(tx, *other, ns, before_release));
    if (number == 0) return false;
    ASSIGN_OR_RETURN(Content content, LoadRelease(tx, *other, number));
    if (other->id == ns.root().id) {
      preview.ReplaceParent(number, std::move(content));
    } else if (other->app_id == ns.app_id) {
      preview.others_.Put(*other, TrialRelease(*other, number, std::move(content)));
    } else {
      ASSIGN_OR_RETURN(auto shared, AsSharedWith(tx, *other, ns.name.app,
                                                 TrialRelease(*other, number, std::move(content))));
      preview.others_.Put(*other, std::move(shared));
    }
    return true;
  };

  // A cluster with a release hides the default one, which then need not be read.
  bool hides_default = ns.current_release != 0 && before_release != 1;
  if (ns.parent != nullptr) {
    ASSIGN_OR_RETURN(hides_default, add(*ns.parent));
  }
  if (!hides_default) {
    ASSIGN_OR_RETURN(const auto fallback, FindFallback(tx, ns));
    RETURN_IF_ERROR(add(fallback).status());
  }
  if (!ns.is_override()) return preview;
  const Client client{.cluster = ns.name.cluster};
  for (const Id* cluster : Directory::ClustersToTry(client)) {
    ASSIGN_OR_RETURN(const auto owner, FindPublished(tx, ns, ns.defined_by, *cluster));
    ASSIGN_OR_RETURN(const bool added, add(owner));
    if (added) break;
  }
  return preview;
}

absl::StatusOr<std::vector<Preview>> Preview::InOtherClusters(db::Transaction& tx) const {
  std::vector<Preview> previews;
  if (!ns_.is_override() || cluster_ != DefaultCluster()) return previews;
  ASSIGN_OR_RETURN(const auto all, FindInEveryCluster(tx, ns_.definition_id, ns_.environment_id));
  for (const Namespace& owner : all) {
    if (owner.is_override() || owner.current_release == 0 || owner.name.cluster == cluster_)
      continue;
    ASSIGN_OR_RETURN(const auto own, FindPublished(tx, ns_, ns_.name.app, owner.name.cluster));
    if (own) continue;
    ASSIGN_OR_RETURN(Content content, LoadRelease(tx, owner, owner.current_release));
    ASSIGN_OR_RETURN(auto shared, AsSharedWith(tx, owner, ns_.name.app,
                                               TrialRelease(owner, 0, std::move(content))));
    Preview& there = previews.emplace_back(*this);
    there.cluster_ = owner.name.cluster;
    there.others_.Put(owner, std::move(shared));
  }
  return previews;
}

ClientView Preview::With(const EntryRefs& own) const {
  return Serve(TrialRelease(ns_, 0, CopyOf(own)));
}

ClientView Preview::Without() const { return Serve(nullptr); }

ClientView Preview::At(int64_t number, const Content& own) const {
  return Serve(number == 0 ? nullptr : TrialRelease(ns_, number, own));
}

void Preview::ReplaceParent(int64_t number, Content content) {
  parent_ = number == 0 ? nullptr : TrialRelease(ns_.root(), number, std::move(content));
}

ClientView Preview::Serve(std::shared_ptr<const Release> own) const {
  TrialDirectory directory = others_;
  if (parent_ != nullptr) directory.Put(ns_.root(), parent_);
  if (own != nullptr) directory.Put(ns_, std::move(own));
  return directory.Serve(ns_, cluster_);
}

absl::StatusOr<std::optional<Namespace>> FindFallback(db::Transaction& tx, const Namespace& ns) {
  if (ns.name.cluster == DefaultCluster()) return std::nullopt;
  return FindPublished(tx, ns, ns.name.app, DefaultCluster());
}

}  // namespace serin::admin
