#pragma once

#include <functional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/catalog/records.h"

namespace serin::admin {

// Can refuse the deletion of these namespaces. It is not asked when a deletion is forced.
using RemovalGuard = std::function<absl::Status(Write&, const std::vector<ResourceName>&)>;

// How a deletion treats what is in use.
struct Removal {
  bool force;
  const RemovalGuard& guard;
};

// Tells the environment's config replicas whether it requires access keys.
void AnnounceSettings(Write& write, const ResourceName& name, int64_t environment_id,
                      const v1::Environment& environment);

// Adds and removes environments, apps, clusters and namespaces. It keeps two invariants: every app
// has the default cluster in every environment, and every cluster has each namespace that its app
// defines. Having a Catalog means holding the lock that serialises such changes; drafts and
// releases do not wait for it.
class Catalog {
 public:
  static absl::StatusOr<Catalog> Lock(Write& write);

  absl::StatusOr<EnvironmentRecord> AddEnvironment(const Id& env, const v1::Environment& given);
  absl::StatusOr<AppRecord> AddApp(const Id& app, const v1::App& fields);
  absl::StatusOr<ClusterRecord> AddCluster(const ResourceName& name, const v1::Cluster& fields);
  absl::StatusOr<DefinitionRecord> AddDefinition(const ResourceName& name,
                                                 const v1::NamespaceDefinition& fields);
  absl::StatusOr<Namespace> AddOverride(const ResourceName& name);

  absl::StatusOr<EnvironmentRecord> Save(const EnvironmentRecord& env);
  absl::StatusOr<AppRecord> Save(const AppRecord& app);

  // Removals tell the config replicas what is gone.
  absl::Status Remove(const EnvironmentRecord& env, bool force);
  absl::Status Remove(const AppRecord& app, const Removal& removal);
  absl::Status Remove(const ClusterRecord& cluster, const Removal& removal);
  absl::Status Remove(const DefinitionRecord& definition, const Removal& removal);
  absl::Status RemoveOverride(const Namespace& ns, const Removal& removal);
  // Deletes the namespace's draft, releases and branches. An override is removed altogether.
  absl::Status Empty(const Namespace& ns, const Removal& removal);

 private:
  explicit Catalog(Write& write) : write_(write) {}

  db::Transaction& tx() { return write_.tx(); }
  absl::Status CheckNameIsFree(const ResourceName& definition, bool is_public);
  absl::Status AddMissingNamespaces(absl::string_view condition, int64_t id);
  absl::Status AnnouncePublicNamespaces(absl::string_view condition, int64_t id, bool exist);
  absl::Status RemoveNamespaces(absl::string_view condition, int64_t id, const Id& owner,
                                const Removal& removal);

  Write& write_;
};

// Runs `keep`, which stores what a restore has lost of `subject`, in a Write of its own that
// settles the restore and holds the Catalog's lock.
absl::Status KeepInOwnWrite(db::Transaction& tx, const Actor& actor, const ResourceName& subject,
                            absl::FunctionRef<absl::Status(Write&, Catalog&)> keep);

}  // namespace serin::admin
