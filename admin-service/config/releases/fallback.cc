#include "admin-service/config/releases/fallback.h"

#include "admin-service/config/drafts/draft_store.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

absl::StatusOr<std::optional<Namespace>> FindPublished(db::Transaction& tx, const Namespace& ns,
                                                       const Id& app, const Id& cluster) {
  const absl::StatusOr<Namespace> found =
      FindNamespace(tx, {app, ns.name.env, cluster, ns.name.ns});
  if (absl::IsNotFound(found.status())) return std::nullopt;
  RETURN_IF_ERROR(found.status());
  return found->current_release == 0 ? std::nullopt : std::optional(*found);
}

}  // namespace

absl::StatusOr<std::optional<Namespace>> FindFallback(db::Transaction& tx, const Namespace& ns) {
  if (ns.name.cluster == DefaultCluster()) return std::nullopt;
  return FindPublished(tx, ns, ns.name.app, DefaultCluster());
}

absl::StatusOr<Content> LoadFollowed(db::Transaction& tx, const Namespace& ns) {
  if (ns.root().current_release != 0) return Content();
  ASSIGN_OR_RETURN(const std::optional<Namespace> fallback, FindFallback(tx, ns));
  return fallback ? LoadReleased(tx, *fallback) : Content();
}

absl::StatusOr<Content> LoadOverridden(db::Transaction& tx, const Namespace& ns) {
  if (ns.defined_by == ns.name.app) return Content();
  for (const Id& cluster : {ns.name.cluster, DefaultCluster()}) {
    ASSIGN_OR_RETURN(const auto found, FindPublished(tx, ns, ns.defined_by, cluster));
    if (found) return LoadReleased(tx, *found);
  }
  return Content();
}

}  // namespace serin::admin
