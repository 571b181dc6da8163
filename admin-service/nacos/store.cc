#include "admin-service/nacos/store.h"

#include "absl/strings/match.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/core/lookup.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/nacos/entries.h"

namespace serin::admin {
namespace {

using internal::v1::NacosEntry;

absl::Status AddBindings(db::Transaction& tx, absl::string_view sql,
                         const std::vector<db::Param>& params, nacos::Bindings& bindings) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, params));
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(const auto entry, row.Parse<NacosEntry>("data"));
    bindings.Put(entry.binding());
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<NacosStore> NacosStore::Find(db::Transaction& tx, const ResourceName& name) {
  ASSIGN_OR_RETURN(EnvironmentRecord env, FindEnvironment(tx, name));
  return NacosStore(std::move(env));
}

absl::StatusOr<NacosStore> NacosStore::Lock(Write& write, const ResourceName& name) {
  RETURN_IF_ERROR(Catalog::Lock(write).status());
  return Find(write.tx(), name);
}

absl::StatusOr<nacos::Bindings> NacosStore::LoadBindings(db::Transaction& tx) const {
  constexpr absl::string_view kSql =
      "SELECT data FROM nacos_entries WHERE environment_id = $1 AND claim IS NOT NULL";
  nacos::Bindings bindings;
  RETURN_IF_ERROR(AddBindings(tx, kSql, {env_.id}, bindings));
  return bindings;
}

absl::StatusOr<nacos::Bindings> NacosStore::LoadBindingsFor(
    db::Transaction& tx, const std::vector<nacos::ConfigName>& names) const {
  // The LIMIT keeps the planner to one look-up for each key.
  constexpr absl::string_view kByKey = R"sql(
      SELECT data FROM unnest((SELECT $2::text[])) AS asked (key), LATERAL (
        SELECT data FROM nacos_entries WHERE environment_id = $1 AND key = asked.key LIMIT 1) found)sql";
  std::vector<std::string> keys;
  for (const nacos::ConfigName& name : names) {
    keys.insert(keys.end(), {nacos::KeyOfConfig(name), nacos::KeyOfGroup(name.group),
                             nacos::KeyOfTenant(name.tenant)});
  }
  nacos::Bindings bindings;
  RETURN_IF_ERROR(AddBindings(tx, kByKey, {env_.id, keys}, bindings));

  // Other names' bindings matter only if they claim what the rule leads to.
  std::vector<std::string> claims;
  for (const nacos::ConfigName& name : names) {
    if (const auto app = bindings.AppOf(name.group))
      claims.push_back(nacos::Target{.app = *app}.key());
    if (const auto cluster = bindings.ClusterOf(name.tenant))
      claims.push_back(nacos::Target{.cluster = *cluster}.key());
    if (const auto meaning = bindings.Resolve(name)) claims.push_back(meaning->target.key());
  }
  ASSIGN_OR_RETURN(const std::vector<v1::NacosBinding> claiming, LoadClaiming(tx, claims));
  for (const v1::NacosBinding& binding : claiming) bindings.Put(binding);
  return bindings;
}

absl::StatusOr<nacos::Bindings> NacosStore::LoadBindingsOf(db::Transaction& tx,
                                                           const std::vector<Id>& apps) const {
  // For each app, one binding that leads to it from a bound group, and that group's.
  constexpr absl::string_view kSql = R"sql(
      SELECT unnest(ARRAY[found.data, found.group_data]) AS data
      FROM unnest((SELECT $2::text[])) AS asked (app_key), LATERAL (
        SELECT b.data, g.data AS group_data FROM nacos_entries b
        JOIN nacos_entries g ON g.environment_id = $1 AND g.key = b.group_key
        WHERE b.environment_id = $1 AND b.app_key = asked.app_key AND NOT b.only_config
        LIMIT 1) found)sql";
  std::vector<std::string> keys;
  keys.reserve(apps.size());
  for (const Id& app : apps) keys.push_back(app.key());
  nacos::Bindings bindings;
  RETURN_IF_ERROR(AddBindings(tx, kSql, {env_.id, keys}, bindings));
  return bindings;
}

absl::StatusOr<bool> NacosStore::IsAppFromNacos(db::Transaction& tx, const Id& app) const {
  ASSIGN_OR_RETURN(const nacos::Bindings bindings, LoadBindingsOf(tx, {app}));
  return bindings.IsFromNacos(app);
}

absl::StatusOr<bool> NacosStore::IsClaimed(db::Transaction& tx, const std::string& claim) const {
  return ReturnsAnyRow(tx,
                       "SELECT FROM nacos_entries WHERE environment_id = $1 AND claim = $2 LIMIT 1",
                       {env_.id, claim});
}

absl::StatusOr<std::vector<v1::NacosBinding>> NacosStore::LoadClaiming(
    db::Transaction& tx, const std::vector<std::string>& claims) const {
  // The OFFSET keeps the planner to one look-up for each claim.
  constexpr absl::string_view kSql = R"sql(
      SELECT data FROM (SELECT DISTINCT unnest((SELECT $2::text[]))) AS asked (claim), LATERAL (
        SELECT data FROM nacos_entries
        WHERE environment_id = $1 AND claim = asked.claim OFFSET 0) found)sql";
  return QueryEach<v1::NacosBinding>(
      tx, kSql, {env_.id, claims}, [](const db::Row& row) -> absl::StatusOr<v1::NacosBinding> {
        ASSIGN_OR_RETURN(const auto entry, row.Parse<NacosEntry>("data"));
        return entry.binding();
      });
}

absl::StatusOr<std::optional<NacosEntry>> NacosStore::FindEntry(db::Transaction& tx,
                                                                const std::string& key) const {
  // A parameter ends at a NUL, so it would find another key.
  if (absl::StrContains(key, '\0')) return std::nullopt;
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT data FROM nacos_entries WHERE environment_id = $1 AND key = $2",
                            {env_.id, key}));
  if (rows.empty()) return std::nullopt;
  return rows.front().Parse<NacosEntry>("data");
}

absl::StatusOr<std::optional<v1::NacosBinding>> NacosStore::FindBinding(
    db::Transaction& tx, const v1::NacosName& source) const {
  ASSIGN_OR_RETURN(const auto entry, FindEntry(tx, nacos::KeyOfSource(source)));
  return entry ? std::optional(entry->binding()) : std::nullopt;
}

absl::StatusOr<std::optional<nacos::StoredUser>> NacosStore::FindUser(
    db::Transaction& tx, const std::string& user) const {
  ASSIGN_OR_RETURN(const auto entry, FindEntry(tx, nacos::KeyOfUser(user)));
  return entry ? std::optional(entry->user()) : std::nullopt;
}

absl::StatusOr<nacos::StoredUser> NacosStore::GetUser(db::Transaction& tx,
                                                      const std::string& user) const {
  ASSIGN_OR_RETURN(std::optional<nacos::StoredUser> found, FindUser(tx, user));
  if (found) return *std::move(found);
  return Error(reasons::kNotFound, "there is no Nacos user ", Quote(user), " in ",
               env_.name.env.str());
}

absl::StatusOr<std::string> NacosStore::ListBindings(db::Transaction& tx,
                                                     const rpc::Message& request,
                                                     AddToPage<const v1::NacosBinding&> add) const {
  constexpr absl::string_view kSql = R"sql(
      SELECT data, key AS cursor FROM nacos_entries
      WHERE environment_id = $3 AND key > $1 AND claim IS NOT NULL ORDER BY key LIMIT $2)sql";
  return ListPage(tx, request, kSql, {env_.id}, [&add](const db::Row& row) -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(const auto entry, row.Parse<NacosEntry>("data"));
    return add(entry.binding());
  });
}

absl::StatusOr<std::string> NacosStore::ListUsers(db::Transaction& tx, const rpc::Message& request,
                                                  AddToPage<const v1::NacosUser&> add) const {
  constexpr absl::string_view kSql = R"sql(
      SELECT data, key AS cursor FROM nacos_entries
      WHERE environment_id = $3 AND key > $1 AND key > $4 AND claim IS NULL
      ORDER BY key LIMIT $2)sql";
  const auto offer = [&add](const db::Row& row) -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(const auto entry, row.Parse<NacosEntry>("data"));
    return add(entry.user().user());
  };
  // A user's permissions can take a megabyte.
  return ListPage(tx, request, kSql, {env_.id, nacos::KeyOfUser("")}, offer, /*at_once=*/32);
}

}  // namespace serin::admin
