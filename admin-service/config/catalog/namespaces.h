#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "common/model/format.h"
#include "serin/v1/catalog.pb.h"

namespace serin::admin {

// Something with a draft and releases: a namespace in one cluster, or a branch of one.
struct Namespace {
  // The namespace itself, or a branch's parent.
  const Namespace& root() const { return parent == nullptr ? *this : *parent; }
  // Whether it holds an app's own values for another app's public namespace.
  bool is_override() const { return defined_by != name.app; }
  Format format() const { return FormatOf(name.ns.str()); }

  int64_t id = 0;
  int64_t environment_id = 0;
  int64_t app_id = 0;
  int64_t definition_id = 0;
  // As it was spelled at creation. An unnamed branch has its own id here, not `gray`.
  ResourceName name;
  // The app that defines the namespace. For an override, that is not the app in `name`.
  Id defined_by;
  bool is_public = false;
  // 0 and empty if nothing has been published.
  int64_t current_release = 0;
  std::string current_release_uid;
  std::string draft_etag;
  // Set for a branch.
  std::shared_ptr<const Namespace> parent;
  // Whether a branch was promoted or abandoned.
  bool ended = false;
  // The name of the rollout that holds this branch, if any. Nothing else may change a held branch.
  std::string rollout;
  // The name of the workload whose canary holds this branch, if any. It outranks a rollout's hold.
  std::string workload;
};

// SQL that joins a namespace or branch `n` to the tables that hold the parts of its name.
inline constexpr absl::string_view kJoinNameParts = R"sql(
  JOIN clusters c ON c.id = n.cluster_id
  JOIN apps a ON a.id = c.app_id
  JOIN environments e ON e.id = c.environment_id
  JOIN namespace_definitions d ON d.id = n.definition_id
  LEFT JOIN branches b ON b.id = n.id
)sql";

// The namespace or branch that `name` names or lies within. It may be a branch that has ended.
absl::StatusOr<Namespace> FindNamespace(db::Transaction& tx, const ResourceName& name);

// Finds and locks a namespace or branch. A namespace and its branches share one lock, so what is
// read after this stays true until the commit. Refuses a branch that has ended, or that is held by
// a rollout or canary other than the writer.
absl::StatusOr<Namespace> LockNamespace(Write& write, const ResourceName& name);

// These overloads parse a request's field, which must name a namespace or a branch.
absl::StatusOr<Namespace> FindNamespace(db::Transaction& tx, const std::string& name);
absl::StatusOr<Namespace> LockNamespace(Write& write, const std::string& name);

// Takes the locks of several namespaces, or of branches' parents, in the order that avoids
// deadlocks.
absl::Status LockInOrder(Write& write, const std::vector<ResourceName>& names);

// A definition's namespace in each cluster, overrides included. `environment_id` 0 means all.
absl::StatusOr<std::vector<Namespace>> FindInEveryCluster(db::Transaction& tx,
                                                          int64_t definition_id,
                                                          int64_t environment_id);
absl::StatusOr<std::vector<Namespace>> LockInEveryCluster(Write& write, int64_t definition_id,
                                                          int64_t environment_id);
// The active branches of these namespaces that have a release.
absl::StatusOr<std::vector<Namespace>> FindPublishedBranches(db::Transaction& tx,
                                                             const std::vector<Namespace>& parents);

// Refuses a new namespace whose name promises a format that would be read as properties. Those that
// a migration brings are not asked about, since their clients read them so already.
absl::Status CheckFormatIsKnown(const Id& ns);

absl::Status CheckNotEnded(const Namespace& ns);
// The error ROLLOUT_IN_PROGRESS, saying that `rollout` holds `what`.
absl::Status RolloutInProgress(absl::string_view what, const std::string& rollout);
// ROLLOUT_IN_PROGRESS, saying that `rollout` holds `what`, unless `rollout` is empty or has ended.
absl::Status CheckRolloutHasEnded(db::Transaction& tx, absl::string_view what,
                                  const std::string& rollout);
// The error CANARY_IN_PROGRESS, saying that the canary of `workload` holds `what`.
absl::Status HeldByCanary(absl::string_view what, const std::string& workload);

absl::StatusOr<v1::ListNamespacesResponse> ListNamespacePage(
    Read& read, const ResourceName& parent, const v1::ListNamespacesRequest& request);

v1::Namespace ToProto(const Namespace& ns);

}  // namespace serin::admin
