#include "admin-service/config/catalog/namespaces.h"

#include <map>

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/model/formats/foreign.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kSelectNamespaces = R"sql(
  SELECT n.id, n.current_release, n.current_release_uid, n.draft_etag, c.environment_id,
    c.app_id, n.definition_id,
    a.name AS app, e.name AS env, c.name AS cluster, d.name AS ns, d.is_public,
    (SELECT name FROM apps WHERE id = d.app_id) AS defined_by,
    e.name_key || ' ' || c.name_key || ' ' || d.name_key AS cursor
  FROM apps a
  JOIN clusters c ON c.app_id = a.id
  JOIN environments e ON e.id = c.environment_id
  JOIN namespaces n ON n.cluster_id = c.id AND n.parent_id IS NULL
  JOIN namespace_definitions d ON d.id = n.definition_id
)sql";

constexpr absl::string_view kSelectBranchRows = R"sql(
  SELECT n.*, b.name, b.rollout, b.workload, b.state <> 'active' AS ended
  FROM branches b JOIN namespaces n USING (id)
)sql";

void ReadOwnColumns(const db::Row& row, Namespace& ns) {
  ns.id = row.Int("id");
  ns.current_release = row.Int("current_release");
  ns.current_release_uid = row.Text("current_release_uid");
  ns.draft_etag = row.Text("draft_etag");
}

Namespace NamespaceIn(const db::Row& row) {
  Namespace ns{.environment_id = row.Int("environment_id"),
               .app_id = row.Int("app_id"),
               .definition_id = row.Int("definition_id"),
               .name = {.app = Id(row.Text("app")),
                        .env = Id(row.Text("env")),
                        .cluster = Id(row.Text("cluster")),
                        .ns = Id(row.Text("ns"))},
               .defined_by = Id(row.Text("defined_by")),
               .is_public = row.Bool("is_public")};
  ReadOwnColumns(row, ns);
  return ns;
}

// A person who writes shop/dev/db has left the cluster out.
absl::Status CheckClusterExists(db::Transaction& tx, const ResourceName& name) {
  RETURN_IF_ERROR(CheckParentExists(tx, {.app = name.app, .env = name.env}));
  absl::Status cluster = FindCluster(tx, name).status();
  if (!absl::IsNotFound(cluster) || name.ns != DefaultNamespace()) return cluster;
  ResourceName meant = name;
  meant.cluster = DefaultCluster();
  meant.ns = name.cluster;
  if (!FindDefinition(tx, meant).ok() && !FindPublicDefinition(tx, meant.ns).ok()) return cluster;
  return Error(reasons::kNotFound, cluster.message(), ": ", meant.ns.str(),
               " is a namespace, which comes after the cluster, as in ", meant.target());
}

// `gray` is the name of an unnamed branch only while it is active.
absl::Status WhyNoBranch(db::Transaction& tx, const Namespace& parent, const Id& branch) {
  constexpr absl::string_view kSql =
      "SELECT name, state FROM branches WHERE parent_id = $1 AND unnamed ORDER BY id DESC LIMIT 1";
  absl::Status missing = NotFound(parent.name.WithBranch(branch));
  if (branch != GrayBranch()) return missing;
  ASSIGN_OR_RETURN(const db::Rows last, tx.Query(kSql, {parent.id}));
  if (last.empty()) return missing;
  return Error(reasons::kNotFound, missing.message(), ": the last one was ",
               last.front().Text("state"), ", and can still be read as @",
               last.front().Text("name"));
}

absl::Status WhyMissing(db::Transaction& tx, const ResourceName& name) {
  RETURN_IF_ERROR(CheckClusterExists(tx, name));
  const absl::StatusOr<DefinitionRecord> shared = FindPublicDefinition(tx, name.ns);
  if (!shared.ok()) return NotFound(name.Namespace());
  return Error(reasons::kNotFound, NotFound(name.Namespace()).message(), ": ", name.ns.str(),
               " is a public namespace of ", shared->name.app.str(),
               ", which this cluster does not override");
}

Namespace BranchIn(const db::Row& row, Namespace parent) {
  Namespace ns = parent;
  ReadOwnColumns(row, ns);
  ns.name.branch = Id(row.Text("name"));
  ns.ended = row.Bool("ended");
  ns.rollout = row.Text("rollout");
  ns.workload = row.Text("workload");
  ns.parent = std::make_shared<const Namespace>(std::move(parent));
  return ns;
}

absl::StatusOr<Namespace> FindBranchOf(db::Transaction& tx, Namespace parent, const Id& branch) {
  const std::string sql = absl::StrCat(kSelectBranchRows, R"sql(
    WHERE b.parent_id = $1 AND (b.name_key = $2 OR ($3 AND b.unnamed AND b.state = 'active'))
    ORDER BY ended, id DESC LIMIT 1)sql");
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(sql, {parent.id, branch.key(), branch == GrayBranch()}));
  if (rows.empty()) return WhyNoBranch(tx, parent, branch);
  return BranchIn(rows.front(), std::move(parent));
}

absl::StatusOr<std::vector<Namespace>> SelectInEveryCluster(db::Transaction& tx,
                                                            int64_t definition_id,
                                                            int64_t environment_id,
                                                            absl::string_view locking) {
  const std::string sql = absl::StrCat(
      kSelectNamespaces, "WHERE d.id = $1 AND $2::bigint IN (0, e.id) ORDER BY n.id ", locking);
  return QueryEach<Namespace>(tx, sql, {definition_id, environment_id}, NamespaceIn);
}

absl::StatusOr<Namespace> SelectNamespace(db::Transaction& tx, const ResourceName& name,
                                          absl::string_view locking) {
  const std::string sql = absl::StrCat(kSelectNamespaces, R"sql(
    WHERE a.name_key = $1 AND e.name_key = $2 AND c.name_key = $3
      AND n.definition_id = (SELECT definition_meant(id, $4) FROM apps WHERE name_key = $1) )sql",
                                       locking);
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, {name.app.key(), name.env.key(),
                                                       name.cluster.key(), name.ns.key()}));
  if (rows.empty()) return WhyMissing(tx, name);
  Namespace ns = NamespaceIn(rows.front());
  if (name.branch.empty()) return ns;
  // A statement of its own, so that it sees what the lock's last holder did.
  return FindBranchOf(tx, std::move(ns), name.branch);
}

absl::Status CheckNotHeld(const Namespace& ns, absl::string_view what, const Actor& writer) {
  if (!ns.workload.empty() && ns.workload == writer.workload) return absl::OkStatus();
  if (!ns.rollout.empty() && ns.rollout != writer.rollout)
    return RolloutInProgress(what, ns.rollout);
  return ns.workload.empty() ? absl::OkStatus() : HeldByCanary(what, ns.workload);
}

absl::StatusOr<ResourceName> ParseNamespaceOrBranch(const std::string& text) {
  return ResourceName::Parse(text, {NameKind::kNamespace, NameKind::kBranch});
}

}  // namespace

absl::StatusOr<Namespace> FindNamespace(db::Transaction& tx, const ResourceName& name) {
  return SelectNamespace(tx, name, "");
}

absl::StatusOr<Namespace> LockNamespace(Write& write, const ResourceName& name) {
  ASSIGN_OR_RETURN(Namespace ns, SelectNamespace(write.tx(), name, "FOR UPDATE OF n"));
  RETURN_IF_ERROR(CheckNotEnded(ns));
  RETURN_IF_ERROR(CheckNotHeld(ns, name.target(), write.actor()));
  write.SetAuditResource(ns.name);
  return ns;
}

absl::StatusOr<Namespace> FindNamespace(db::Transaction& tx, const std::string& name) {
  ASSIGN_OR_RETURN(const ResourceName parsed, ParseNamespaceOrBranch(name));
  return FindNamespace(tx, parsed);
}

absl::StatusOr<Namespace> LockNamespace(Write& write, const std::string& name) {
  ASSIGN_OR_RETURN(const ResourceName parsed, ParseNamespaceOrBranch(name));
  return LockNamespace(write, parsed);
}

absl::Status LockInOrder(Write& write, const std::vector<ResourceName>& names) {
  std::vector<int64_t> ids;
  for (const ResourceName& name : names) {
    ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(write.tx(), name.Namespace()));
    ids.push_back(ns.id);
  }
  return write.tx().Execute("SELECT FROM namespaces WHERE id = ANY($1) ORDER BY id FOR UPDATE",
                            {ids});
}

absl::StatusOr<std::vector<Namespace>> FindInEveryCluster(db::Transaction& tx,
                                                          int64_t definition_id,
                                                          int64_t environment_id) {
  return SelectInEveryCluster(tx, definition_id, environment_id, "");
}

absl::StatusOr<std::vector<Namespace>> LockInEveryCluster(Write& write, int64_t definition_id,
                                                          int64_t environment_id) {
  return SelectInEveryCluster(write.tx(), definition_id, environment_id, "FOR UPDATE OF n");
}

absl::StatusOr<std::vector<Namespace>> FindPublishedBranches(
    db::Transaction& tx, const std::vector<Namespace>& parents) {
  const std::string sql = absl::StrCat(
      kSelectBranchRows,
      "WHERE b.parent_id = ANY($1) AND b.state = 'active' AND n.current_release > 0 ORDER BY id");
  std::map<int64_t, const Namespace*> by_id;
  std::vector<int64_t> ids;
  for (const Namespace& parent : parents) by_id[ids.emplace_back(parent.id)] = &parent;
  return QueryEach<Namespace>(tx, sql, {ids}, [&by_id](const db::Row& row) {
    return BranchIn(row, *by_id.at(row.Int("parent_id")));
  });
}

absl::Status CheckFormatIsKnown(const Id& ns) {
  const std::string format = ForeignFormatOfNamespace(ns.str());
  if (format.empty()) return absl::OkStatus();
  return Error(reasons::kInvalidField, "Serin does not read ", format, ", and would take ",
               ns.str(), " for properties; name it ", ns.str(), ".txt to keep its text as it is");
}

absl::Status CheckNotEnded(const Namespace& ns) {
  if (!ns.ended) return absl::OkStatus();
  return Error(reasons::kBranchEnded, "branch ", ns.name.target(),
               " has been promoted or abandoned; create a new one");
}

absl::Status RolloutInProgress(absl::string_view what, const std::string& rollout) {
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(rollout));
  return Error(reasons::kRolloutInProgress, what, " is held by ", Describe(name), " (", rollout,
               "); let it end, or abort it");
}

absl::Status CheckRolloutHasEnded(db::Transaction& tx, absl::string_view what,
                                  const std::string& rollout) {
  constexpr absl::string_view kSql = R"sql(
    SELECT 1 FROM rollouts r
    JOIN apps a ON a.id = r.app_id JOIN environments e ON e.id = r.environment_id
    WHERE a.name_key = $1 AND e.name_key = $2 AND r.number = $3 AND NOT r.ended)sql";
  if (rollout.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(rollout, {NameKind::kRollout}));
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(kSql, {name.app.key(), name.env.key(), name.rollout}));
  return rows.empty() ? absl::OkStatus() : RolloutInProgress(what, rollout);
}

absl::Status HeldByCanary(absl::string_view what, const std::string& workload) {
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(workload));
  return Error(reasons::kCanaryInProgress, what, " is held by the canary of ", Describe(name),
               "; ratify or retract that first");
}

absl::StatusOr<v1::ListNamespacesResponse> ListNamespacePage(
    Read& read, const ResourceName& parent, const v1::ListNamespacesRequest& request) {
  const std::string sql =
      absl::StrCat("SELECT * FROM (", kSelectNamespaces,
                   "WHERE a.name_key = $3 AND $4 IN ('', e.name_key) AND $5 IN ('', c.name_key)"
                   ") listed WHERE cursor > $1 ORDER BY cursor LIMIT $2");
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  v1::ListNamespacesResponse page;
  const auto add = [&](const db::Row& row) {
    const Namespace ns = NamespaceIn(row);
    if (!rights.Allows(v1::PERMISSION_BROWSE, Scope::Of(ns.name))) return false;
    *page.add_namespaces() = ToProto(ns);
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListPage(read.tx(), request, sql,
                            {parent.app.key(), parent.env.key(), parent.cluster.key()}, add));
  return page;
}

v1::Namespace ToProto(const Namespace& ns) {
  v1::Namespace proto;
  proto.set_name(ns.name.str());
  proto.set_definition(ResourceName{.app = ns.defined_by, .ns = ns.name.ns}.str());
  proto.set_format(ToProto(ns.format()));
  proto.set_is_public(ns.is_public);
  proto.set_is_override(ns.is_override());
  proto.set_current_release(ns.current_release);
  return proto;
}

}  // namespace serin::admin
