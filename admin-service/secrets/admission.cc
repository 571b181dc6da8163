#include "admin-service/secrets/admission.h"

#include <algorithm>

#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "admin-service/fleet/keyless_instances.h"
#include "admin-service/fleet/session_store.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// Each app `a` in each environment `e`.
constexpr absl::string_view kSelectOpenness = R"sql(
  SELECT a.name_key || ' ' || e.name_key AS cursor, a.name AS app, e.name AS env,
    e.require_access_key,
    (SELECT open FROM app_access WHERE app_id = a.id AND environment_id = e.id) AS open,
    EXISTS (SELECT FROM access_keys
            WHERE app_id = a.id AND environment_id = e.id AND mode = 'enforce') AS enforced
  FROM apps a, environments e )sql";

Openness OpennessIn(const db::Row& row) {
  return {.environment_is_closed = row.Bool("require_access_key"),
          .app_is_open = row.IsNull("open") ? std::nullopt : std::optional(row.Bool("open")),
          .has_enforced_key = row.Bool("enforced")};
}

}  // namespace

absl::StatusOr<Admission> Admission::Load(db::Transaction& tx, const AppRecord& app,
                                          const EnvironmentRecord& env) {
  constexpr absl::string_view kKeys = R"sql(
    SELECT name_key, mode = 'enforce' AS enforced FROM access_keys
    WHERE app_id = $1 AND environment_id = $2 AND mode <> 'disabled' ORDER BY id)sql";
  ASSIGN_OR_RETURN(
      const db::Rows settings,
      tx.Query(absl::StrCat(kSelectOpenness, "WHERE a.id = $1 AND e.id = $2"), {app.id, env.id}));
  ASSIGN_OR_RETURN(const db::Rows keys, tx.Query(kKeys, {app.id, env.id}));

  Admission admission;
  admission.openness_ = OpennessIn(settings.at(0));
  if (const std::optional<bool> open = admission.openness_.app_is_open)
    admission.entry_.set_open(*open);
  for (const db::Row& row : keys) {
    internal::v1::AccessKeys::Key& key = *admission.entry_.add_keys();
    key.set_id(row.Text("name_key"));
    key.set_enforced(row.Bool("enforced"));
    if (key.enforced() == admission.openness_.has_enforced_key)
      admission.accepted_.insert(key.id());
  }
  return admission;
}

bool Admission::Admits(const std::string& key_id) const {
  return key_id.empty() ? openness_.is_open() : accepted_.contains(key_id);
}

bool Admission::OnlyAddsKeysTo(const Admission& before) const {
  return openness_.is_open() == before.openness_.is_open() &&
         std::ranges::includes(accepted_, before.accepted_);
}

v1::AppAccess ToProto(const ResourceName& name, const Openness& openness) {
  v1::AppAccess access;
  access.set_name(name.str());
  access.set_open(openness.is_open());
  access.set_source(openness.app_is_open ? v1::AppAccess::SOURCE_APP
                                         : v1::AppAccess::SOURCE_ENVIRONMENT);
  if (openness.has_enforced_key) access.set_source(v1::AppAccess::SOURCE_ENFORCED_KEY);
  return access;
}

absl::StatusOr<bool> HasAccessKey(db::Transaction& tx, const ResourceName& name) {
  constexpr absl::string_view kSql = R"sql(
    SELECT true FROM access_keys k
    JOIN apps a ON a.id = k.app_id JOIN environments e ON e.id = k.environment_id
    WHERE a.name_key = $1 AND e.name_key = $2 AND k.mode <> 'disabled')sql";
  return ReturnsAnyRow(tx, kSql, {name.app.key(), name.env.key()});
}

absl::StatusOr<std::vector<std::string>> FindRefusedApps(db::Transaction& tx,
                                                         const EnvironmentRecord& env) {
  ASSIGN_OR_RETURN(const std::vector<StoredSession> sessions, LoadServedSessions(tx, env.id));
  std::set<std::string> apps;
  for (const StoredSession& stored : sessions) {
    const v1::Client& client = stored.session.client();
    if (client.access_key().empty()) apps.insert(Id(client.app()).key());
  }
  ASSIGN_OR_RETURN(const auto services, FindServicesWithKeylessInstances(tx, env.id));
  for (const v1::Service& service : services) {
    ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(service.name()));
    apps.insert(service.app().empty() ? "service " + name.service.str() : Id(service.app()).key());
  }
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(absl::StrCat(kSelectOpenness, "WHERE e.id = $1"), {env.id}));
  for (const db::Row& row : rows) {
    if (OpennessIn(row).is_open()) apps.erase(Id(row.Text("app")).key());
  }
  return std::vector(apps.begin(), apps.end());
}

absl::StatusOr<v1::ListAppAccessResponse> ListAppAccess(Read& read,
                                                        const v1::ListAppAccessRequest& request) {
  ASSIGN_OR_RETURN(const auto parent,
                   ResourceName::Parse(request.parent(), {NameKind::kEnvironment, NameKind::kApp,
                                                          NameKind::kAppEnvironment}));
  RETURN_IF_ERROR(parent.app.empty() ? FindEnvironment(read.tx(), parent).status()
                                     : CheckParentExists(read.tx(), parent));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  const std::string sql = absl::StrCat("SELECT * FROM (", kSelectOpenness,
                                       "WHERE $3 IN ('', a.name_key) AND $4 IN ('', e.name_key))"
                                       " listed WHERE cursor > $1 ORDER BY cursor LIMIT $2");

  v1::ListAppAccessResponse page;
  const auto add = [&](const db::Row& row) {
    const ResourceName name{.app = Id(row.Text("app")), .env = Id(row.Text("env"))};
    const Openness openness = OpennessIn(row);
    if (request.open_only() && !openness.is_open()) return false;
    if (!rights.Allows(v1::PERMISSION_BROWSE, Scope::Of(name))) return false;
    *page.add_apps() = ToProto(name, openness);
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListPage(read.tx(), request, sql, {parent.app.key(), parent.env.key()}, add));
  return page;
}

}  // namespace serin::admin
