#include "admin-service/config/catalog/catalog.h"
#include "admin-service/core/lookup.h"
#include "common/base/error.h"
#include "common/model/api/time.h"
#include "common/model/limits.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin {
namespace {

// Fills in the settings that are unset, and checks them all.
absl::StatusOr<v1::Environment> WithDefaults(v1::Environment environment) {
  if (!environment.has_require_access_key()) environment.set_require_access_key(true);
  if (!environment.has_undo_window())
    *environment.mutable_undo_window() = rpc::ToProto(absl::Hours(24));

  const int count = environment.required_approvals();
  if (count < 0 || count > limits::kRequiredApprovals) {
    return Error(reasons::kInvalidField, "the required approvals are ", count,
                 ", but must be from 0 to ", limits::kRequiredApprovals);
  }
  const absl::Duration window = rpc::FromProto(environment.undo_window());
  if (window < absl::Seconds(1) || window > absl::Hours(24 * limits::kScheduleDays)) {
    return Error(reasons::kInvalidField, "the undo window must be from 1 second to ",
                 limits::kScheduleDays, " days");
  }
  return environment;
}

// NOT_FOUND unless the environment's strategy and Prometheus exist, which they then keep doing.
absl::Status LockWhatIsNamed(db::Transaction& tx, const v1::Environment& env) {
  if (!env.strategy().empty()) {
    ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kStrategy, env.strategy()));
    constexpr absl::string_view kSql =
        "SELECT true FROM strategies WHERE name_key = $1 FOR KEY SHARE";
    RETURN_IF_ERROR(FindRow(tx, {.strategy = id}, kSql, {id.key()}).status());
  }
  if (env.metrics().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kEndpoint, env.metrics()));
  constexpr absl::string_view kSql = "SELECT true FROM endpoints WHERE name_key = $1 FOR KEY SHARE";
  return FindRow(tx, {.endpoint = id}, kSql, {id.key()}).status();
}

}  // namespace

void AnnounceSettings(Write& write, const ResourceName& name, int64_t environment_id,
                      const v1::Environment& environment) {
  internal::v1::EnvironmentSettings settings;
  settings.set_require_access_key(environment.require_access_key());
  write.Exempt(Exemption::kEnvironment, name);
  write.Announce(name, environment_id, {changelog::kSettings, "", settings.SerializeAsString()});
}

absl::StatusOr<Catalog> Catalog::Lock(Write& write) {
  RETURN_IF_ERROR(
      write.tx().Execute("SELECT pg_advisory_xact_lock(hashtext('serin catalog'))", {}));
  return Catalog(write);
}

// `condition` picks among the clusters `c` and the definitions `d`.
absl::Status Catalog::AddMissingNamespaces(absl::string_view condition, int64_t id) {
  return tx().Execute(absl::StrCat("INSERT INTO namespaces (cluster_id, definition_id)"
                                   " SELECT c.id, d.id FROM clusters c"
                                   " JOIN namespace_definitions d USING (app_id) WHERE ",
                                   condition),
                      {id});
}

// `condition` picks among the environments `e` and the public definitions `d`.
absl::Status Catalog::AnnouncePublicNamespaces(absl::string_view condition, int64_t id,
                                               bool exist) {
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx().Query(absl::StrCat("SELECT e.id AS environment_id, d.name_key, a.name AS app"
                              " FROM environments e, namespace_definitions d"
                              " JOIN apps a ON a.id = d.app_id WHERE d.is_public AND ",
                              condition),
                 {id}));
  for (const db::Row& row : rows) {
    changelog::Entry entry{changelog::kPublicNamespaces, row.Text("name_key")};
    if (exist) {
      internal::v1::PublicNamespace data;
      data.set_owner_app(row.Text("app"));
      entry.data = data.SerializeAsString();
    }
    // It has no release yet, or the removal of each that it had is declared by itself.
    const ResourceName definition{.app = Id(row.Text("app")), .ns = Id(entry.key)};
    write_.Exempt(Exemption::kUnseen, definition);
    write_.Announce(definition, row.Int("environment_id"), std::move(entry));
  }
  return absl::OkStatus();
}

absl::StatusOr<EnvironmentRecord> Catalog::AddEnvironment(const Id& env,
                                                          const v1::Environment& given) {
  constexpr absl::string_view kSql = R"sql(
    WITH added AS (
      INSERT INTO environments (name, name_key, description, config_address, require_access_key,
                                required_approvals, undo_window_seconds, strategy_key, metrics_key)
      VALUES ($1, $2, $3, $4, $6, $7, $8, nullif($9, ''), nullif($10, ''))
      ON CONFLICT DO NOTHING RETURNING id
    ), default_clusters AS (
      INSERT INTO clusters (app_id, environment_id, name, name_key, description)
      SELECT apps.id, added.id, $5::text, $5::text, '' FROM apps, added
    )
    SELECT id FROM added)sql";
  RETURN_IF_ERROR(CheckTextFields(given));
  ASSIGN_OR_RETURN(const v1::Environment fields, WithDefaults(given));
  RETURN_IF_ERROR(LockWhatIsNamed(tx(), fields));
  const ResourceName name{.env = env};
  ASSIGN_OR_RETURN(const db::Row added,
                   InsertRow(tx(), name, kSql,
                             {env.str(), env.key(), fields.description(), fields.config_address(),
                              DefaultCluster().key(), fields.require_access_key(),
                              fields.required_approvals(), fields.undo_window().seconds(),
                              Id(fields.strategy()).key(), Id(fields.metrics()).key()}));
  const int64_t id = added.Int("id");
  RETURN_IF_ERROR(changelog::Begin(tx(), id));
  AnnounceSettings(write_, name, id, fields);
  RETURN_IF_ERROR(AddMissingNamespaces("c.environment_id = $1", id));
  RETURN_IF_ERROR(AnnouncePublicNamespaces("e.id = $1", id, /*exist=*/true));
  write_.SetAuditResource(name);
  return FindEnvironment(tx(), name);
}

absl::StatusOr<AppRecord> Catalog::AddApp(const Id& app, const v1::App& fields) {
  constexpr absl::string_view kSql = R"sql(
    WITH added AS (
      INSERT INTO apps (name, name_key, display_name, description, organization_id,
                        organization_name, contact_name, contact_email, creator, updater,
                        guard_open_api)
      VALUES ($1, $2, $3, $4, $6, $7, $8, $9, $10, $10, $11) ON CONFLICT DO NOTHING RETURNING id
    ), default_clusters AS (
      INSERT INTO clusters (app_id, environment_id, name, name_key, description)
      SELECT added.id, environments.id, $5::text, $5::text, '' FROM added, environments
    )
    SELECT id FROM added)sql";
  RETURN_IF_ERROR(CheckTextFields(fields));
  const ResourceName name{.app = app};
  RETURN_IF_ERROR(
      InsertRow(tx(), name, kSql,
                {app.str(), app.key(), fields.display_name(), fields.description(),
                 DefaultCluster().key(), fields.organization_id(), fields.organization_name(),
                 fields.contact_name(), fields.contact_email(), write_.actor().credited(),
                 fields.guard_open_api()})
          .status());
  RETURN_IF_ERROR(AddDefinition({.app = app, .ns = DefaultNamespace()}, {}).status());
  write_.SetAuditResource(name);
  return FindApp(tx(), name);
}

absl::StatusOr<ClusterRecord> Catalog::AddCluster(const ResourceName& name,
                                                  const v1::Cluster& fields) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO clusters (app_id, environment_id, name, name_key, description, creator)
    VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING id)sql";
  RETURN_IF_ERROR(CheckTextFields(fields));
  ASSIGN_OR_RETURN(const AppRecord app, FindApp(tx(), name));
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx(), name));
  ASSIGN_OR_RETURN(const db::Row added,
                   InsertRow(tx(), name, kSql,
                             {app.id, env.id, name.cluster.str(), name.cluster.key(),
                              fields.description(), write_.actor().credited()}));
  RETURN_IF_ERROR(AddMissingNamespaces("c.id = $1", added.Int("id")));
  write_.SetAuditResource(name);
  return FindCluster(tx(), name);
}

// A client asks for a namespace by its id alone, so that must never mean both a public namespace
// and one of the client's own.
absl::Status Catalog::CheckNameIsFree(const ResourceName& definition, bool is_public) {
  constexpr absl::string_view kSql = R"sql(
    SELECT d.name, d.is_public, a.name AS app
    FROM namespace_definitions d JOIN apps a ON a.id = d.app_id
    WHERE d.id = (SELECT coalesce(
      definition_meant((SELECT id FROM apps WHERE name_key = $2), $1),
      (SELECT id FROM namespace_definitions WHERE $3 AND name_key = $1 LIMIT 1))))sql";
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx().Query(kSql, {definition.ns.key(), definition.app.key(), is_public}));
  if (rows.empty()) return absl::OkStatus();
  const db::Row& row = rows.front();
  const ResourceName taken{.app = Id(row.Text("app")), .ns = Id(row.Text("name"))};
  if (taken.app == definition.app) return AlreadyExists(taken);
  if (row.Bool("is_public")) {
    return Error(reasons::kAlreadyExists, taken.ns.str(),
                 " already exists as a public namespace of ", taken.app.str(),
                 "; override that, or choose another name");
  }
  return Error(reasons::kAlreadyExists, "another app already has a namespace called ",
               definition.ns.str(), ", and a public name must be unique; choose another");
}

absl::StatusOr<DefinitionRecord> Catalog::AddDefinition(const ResourceName& name,
                                                        const v1::NamespaceDefinition& fields) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO namespace_definitions (app_id, name, name_key, is_public, description, creator)
    VALUES ($1, $2, $3, $4, $5, $6) RETURNING id)sql";
  RETURN_IF_ERROR(CheckTextFields(fields));
  ASSIGN_OR_RETURN(const AppRecord app, FindApp(tx(), name));
  RETURN_IF_ERROR(CheckNameIsFree(name, fields.is_public()));
  ASSIGN_OR_RETURN(const db::Row added,
                   InsertRow(tx(), name, kSql,
                             {app.id, name.ns.str(), name.ns.key(), fields.is_public(),
                              fields.description(), write_.actor().credited()}));
  RETURN_IF_ERROR(AddMissingNamespaces("d.id = $1", added.Int("id")));
  RETURN_IF_ERROR(AnnouncePublicNamespaces("d.id = $1", added.Int("id"), /*exist=*/true));
  write_.SetAuditResource(name);
  return FindDefinition(tx(), name);
}

absl::StatusOr<Namespace> Catalog::AddOverride(const ResourceName& name) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO namespaces (cluster_id, definition_id) VALUES ($1, $2)
    ON CONFLICT DO NOTHING RETURNING id)sql";
  ASSIGN_OR_RETURN(const ClusterRecord cluster, FindCluster(tx(), name));
  ASSIGN_OR_RETURN(const DefinitionRecord shared, FindPublicDefinition(tx(), name.ns));
  RETURN_IF_ERROR(InsertRow(tx(), name, kSql, {cluster.id, shared.id}).status());
  return FindNamespace(tx(), name);
}

absl::StatusOr<EnvironmentRecord> Catalog::Save(const EnvironmentRecord& env) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE environments
    SET description = $2, config_address = $3, require_access_key = $4, required_approvals = $5,
      undo_window_seconds = $6, strategy_key = nullif($7, ''), metrics_key = nullif($8, ''),
      etag = new_etag()
    WHERE id = $1)sql";
  ASSIGN_OR_RETURN(const v1::Environment fields, WithDefaults(env.resource));
  RETURN_IF_ERROR(LockWhatIsNamed(tx(), fields));
  ASSIGN_OR_RETURN(const EnvironmentRecord old, FindEnvironment(tx(), env.name));
  RETURN_IF_ERROR(tx().Execute(
      kSql, {env.id, fields.description(), fields.config_address(), fields.require_access_key(),
             fields.required_approvals(), fields.undo_window().seconds(),
             Id(fields.strategy()).key(), Id(fields.metrics()).key()}));
  if (fields.require_access_key() != old.resource.require_access_key()) {
    AnnounceSettings(write_, env.name, env.id, fields);
  } else {
    write_.Exempt(Exemption::kEnvironment, env.name);
  }
  write_.SetAuditResource(env.name);
  return FindEnvironment(tx(), env.name);
}

absl::StatusOr<AppRecord> Catalog::Save(const AppRecord& app) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE apps
    SET display_name = $2, description = $3, organization_id = $4, organization_name = $5,
      contact_name = $6, contact_email = $7, updater = $8, guard_open_api = $9,
      update_time = now(), etag = new_etag()
    WHERE id = $1)sql";
  const v1::App& fields = app.resource;
  RETURN_IF_ERROR(tx().Execute(
      kSql, {app.id, fields.display_name(), fields.description(), fields.organization_id(),
             fields.organization_name(), fields.contact_name(), fields.contact_email(),
             write_.actor().credited(), fields.guard_open_api()}));
  return FindApp(tx(), app.name);
}

absl::Status KeepInOwnWrite(db::Transaction& tx, const Actor& actor, const ResourceName& subject,
                            absl::FunctionRef<absl::Status(Write&, Catalog&)> keep) {
  Write keeping(tx, actor, "restore.keep", subject.str());
  keeping.SettleRestore();
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(keeping));
  RETURN_IF_ERROR(keep(keeping, catalog));
  return keeping.Finish("{}").status();
}

}  // namespace serin::admin
