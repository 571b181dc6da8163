#include "admin-service/config/catalog/catalog.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/lookup.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/identity/role_removals.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/model/resolution/directory.h"

namespace serin::admin {
namespace {

absl::Status CheckOverridesMayGo(Write& write, const std::vector<ResourceName>& overrides,
                                 bool force) {
  if (overrides.empty()) return absl::OkStatus();
  if (!force) {
    return Error(reasons::kInUse, "other apps override this public namespace: ",
                 QuoteSome(ToVector(overrides, &ResourceName::target)),
                 "; delete those overrides first, or force it");
  }
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(write));
  for (const ResourceName& name : overrides) {
    RETURN_IF_ERROR(rights.Require(v1::PERMISSION_MANAGE, Scope::Of(name)));
  }
  return absl::OkStatus();
}

// `column` of the bindings has the id of the app or environment `name`.
absl::Status CheckNoWorkloads(db::Transaction& tx, absl::string_view column, int64_t id,
                              const ResourceName& name) {
  const std::string sql = absl::StrCat(
      "SELECT true FROM workloads JOIN bindings b ON b.id = binding_id WHERE ", column, " = $1");
  ASSIGN_OR_RETURN(const bool has_workloads, ReturnsAnyRow(tx, sql, {id}));
  if (!has_workloads) return absl::OkStatus();
  return Error(reasons::kInUse, Describe(name),
               " has workloads; delete them first, or force it, which leaves their pods running");
}

}  // namespace

// Every deletion of a namespace comes through here. `condition` picks among the namespaces `n`,
// their clusters `c` and their definitions `d`; those that are not `owner`'s need `force`.
absl::Status Catalog::RemoveNamespaces(absl::string_view condition, int64_t id, const Id& owner,
                                       const Removal& removal) {
  const std::string sql = absl::StrCat(
      "DELETE FROM namespaces n USING clusters c, namespace_definitions d, apps a, environments e"
      " WHERE c.id = n.cluster_id AND d.id = n.definition_id AND a.id = c.app_id"
      " AND e.id = c.environment_id AND n.parent_id IS NULL AND ",
      condition,
      " RETURNING c.environment_id, a.name AS app, e.name AS env, c.name AS cluster, d.name AS ns,"
      " n.current_release > 0 OR EXISTS (SELECT FROM branches b JOIN namespaces child USING (id)"
      " WHERE b.parent_id = n.id AND b.state = 'active' AND child.current_release > 0) AS served");
  ASSIGN_OR_RETURN(const db::Rows rows, tx().Query(sql, {id}));
  std::vector<ResourceName> removed;
  std::vector<ResourceName> overrides;
  for (const db::Row& row : rows) {
    const ResourceName name{.app = Id(row.Text("app")),
                            .env = Id(row.Text("env")),
                            .cluster = Id(row.Text("cluster")),
                            .ns = Id(row.Text("ns"))};
    removed.push_back(name);
    if (row.Bool("served")) {
      write_.Affects({Effect::Kind::kRemoval, name, "delete it"});
    } else {
      write_.Exempt(Exemption::kUnseen, name);
    }
    if (name.app != owner) overrides.push_back(name);
    write_.Announce(name, row.Int("environment_id"),
                    {changelog::kReleases, Directory::Key(name.app, name.cluster, name.ns)});
  }
  RETURN_IF_ERROR(CheckOverridesMayGo(write_, overrides, removal.force));
  return removal.force ? absl::OkStatus() : removal.guard(write_, removed);
}

absl::Status Catalog::Remove(const EnvironmentRecord& env, bool force) {
  constexpr absl::string_view kPublished = R"sql(
    SELECT true FROM namespaces n JOIN clusters c ON c.id = n.cluster_id
    WHERE c.environment_id = $1 AND n.current_release > 0 LIMIT 1)sql";
  constexpr absl::string_view kInstances =
      "SELECT true FROM instances WHERE environment_id = $1 LIMIT 1";
  ASSIGN_OR_RETURN(const bool is_published, ReturnsAnyRow(tx(), kPublished, {env.id}));
  if (is_published && !force) {
    return Error(reasons::kInUse, "environment ", env.name.env.str(),
                 " has published configuration; force the deletion if you mean it");
  }
  ASSIGN_OR_RETURN(const bool has_instances, ReturnsAnyRow(tx(), kInstances, {env.id}));
  if (has_instances && !force) {
    return Error(reasons::kInUse, "environment ", env.name.env.str(),
                 " has registered instances; force the deletion if you mean it");
  }
  if (!force) RETURN_IF_ERROR(CheckNoWorkloads(tx(), "environment_id", env.id, env.name));
  RETURN_IF_ERROR(EndRolesOnClustersIn(write_, env.id));
  if (is_published || has_instances) {
    // Checked now and not in Finish, since its approvals and freezes are deleted with it.
    const Effect removal{
        .kind = Effect::Kind::kRemoval,
        .target = env.name,
        .advice = "an environment can be deleted once it needs no approvals and has no freeze"};
    RETURN_IF_ERROR(CheckClearance(tx(), {removal}, write_.clearance().kind));
  }
  // Its change log goes with it, so there is nowhere to announce this.
  return tx().Execute("DELETE FROM environments WHERE id = $1", {env.id});
}

absl::Status Catalog::Remove(const AppRecord& app, const Removal& removal) {
  if (!removal.force) RETURN_IF_ERROR(CheckNoWorkloads(tx(), "app_id", app.id, app.name));
  RETURN_IF_ERROR(RemoveNamespaces("c.app_id = $1", app.id, app.name.app, removal));
  RETURN_IF_ERROR(RemoveNamespaces("d.app_id = $1", app.id, app.name.app, removal));
  RETURN_IF_ERROR(AnnouncePublicNamespaces("d.app_id = $1", app.id, /*exist=*/false));
  // Its access keys and its own setting go too, and must not pass to a later app of the same name.
  constexpr absl::string_view kEnvironments = R"sql(
    SELECT id, name, EXISTS (
      SELECT FROM access_keys WHERE app_id = $1 AND environment_id = e.id AND mode <> 'disabled'
      UNION ALL SELECT FROM app_access WHERE app_id = $1 AND environment_id = e.id) AS has_access
    FROM environments e ORDER BY id)sql";
  ASSIGN_OR_RETURN(const db::Rows environments, tx().Query(kEnvironments, {app.id}));
  for (const db::Row& env : environments) {
    const ResourceName name{.app = app.name.app, .env = Id(env.Text("name"))};
    if (env.Bool("has_access")) {
      write_.Affects({.kind = Effect::Kind::kAccess,
                      .target = name,
                      .summary = "delete its access keys and its setting for clients without one",
                      .subjects = {name}});
    } else {
      write_.Exempt(Exemption::kUnseen, name);
    }
    write_.Announce(name, env.Int("id"), {changelog::kAccessKeys, app.name.app.key()});
  }
  RETURN_IF_ERROR(EndRolesOnPublicDefinitionsOf(write_, app.id));
  return tx().Execute("DELETE FROM apps WHERE id = $1", {app.id});
}

absl::Status Catalog::Remove(const ClusterRecord& cluster, const Removal& removal) {
  if (cluster.name.cluster == DefaultCluster()) {
    return Error(reasons::kBuiltIn, "the default cluster goes only with its app");
  }
  RETURN_IF_ERROR(RemoveNamespaces("c.id = $1", cluster.id, cluster.name.app, removal));
  RETURN_IF_ERROR(EndRolesOnCluster(write_, cluster.id));
  return tx().Execute("DELETE FROM clusters WHERE id = $1", {cluster.id});
}

absl::Status Catalog::Remove(const DefinitionRecord& definition, const Removal& removal) {
  if (definition.name.ns == DefaultNamespace()) {
    return Error(reasons::kBuiltIn, "the application namespace goes only with its app");
  }
  RETURN_IF_ERROR(RemoveNamespaces("d.id = $1", definition.id, definition.name.app, removal));
  RETURN_IF_ERROR(AnnouncePublicNamespaces("d.id = $1", definition.id, /*exist=*/false));
  RETURN_IF_ERROR(EndRolesOnDefinition(write_, definition.id));
  return tx().Execute("DELETE FROM namespace_definitions WHERE id = $1", {definition.id});
}

absl::Status Catalog::RemoveOverride(const Namespace& ns, const Removal& removal) {
  if (!ns.is_override()) {
    return Error(
        reasons::kBuiltIn, ns.name.target(),
        " is not an override; the app's own namespace is deleted from all clusters at once");
  }
  RETURN_IF_ERROR(RemoveNamespaces("n.id = $1", ns.id, ns.name.app, removal));
  return EndRolesOnOverride(write_, ns.name);
}

absl::Status Catalog::Empty(const Namespace& ns, const Removal& removal) {
  if (ns.is_override()) return RemoveOverride(ns, removal);
  ASSIGN_OR_RETURN(const ClusterRecord cluster, FindCluster(tx(), ns.name));
  RETURN_IF_ERROR(RemoveNamespaces("n.id = $1", ns.id, ns.name.app, removal));
  return tx().Execute("INSERT INTO namespaces (cluster_id, definition_id) VALUES ($1, $2)",
                      {cluster.id, ns.definition_id});
}

}  // namespace serin::admin
