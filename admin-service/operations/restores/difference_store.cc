#include "admin-service/operations/restores/difference_store.h"

#include "admin-service/core/lookup.h"
#include "admin-service/core/lost_entries.h"
#include "common/base/macros.h"

namespace serin::admin::restores {
namespace {

constexpr absl::string_view kSelectDifferences = R"sql(
  SELECT d.environment_id, e.name AS env, entry_group, key, d.name,
    (e.name_key || ' ' || lower(d.name) || ' ' || entry_group || ' ' || key) COLLATE "C" AS cursor
  FROM restore_differences d JOIN environments e ON e.id = d.environment_id )sql";

// `app` and `env` are the parameters that have their keys.
std::string Within(absl::string_view app, absl::string_view env) {
  return absl::StrCat("WHERE (", app,
                      " = '' OR starts_with(lower(d.name COLLATE \"C\"), 'apps/' || ", app,
                      " || '/')) AND ", env, " IN ('', e.name_key)");
}

Difference DifferenceIn(const db::Row& row) {
  return {row.Int("environment_id"), Id(row.Text("env")), row.Text("entry_group"), row.Text("key"),
          ResourceName::Parse(row.Text("name")).value_or(ResourceName())};
}

}  // namespace

absl::StatusOr<ResourceName> ParseFilter(const std::string& app, const std::string& environment) {
  ResourceName filter;
  if (!app.empty()) {
    ASSIGN_OR_RETURN(filter, ResourceName::Parse(app, {NameKind::kApp}));
  }
  if (!environment.empty()) {
    ASSIGN_OR_RETURN(const auto env, ResourceName::Parse(environment, {NameKind::kEnvironment}));
    filter.env = env.env;
  }
  return filter;
}

absl::StatusOr<std::vector<Difference>> LockDifferences(db::Transaction& tx,
                                                        const ResourceName& filter) {
  const std::string sql = absl::StrCat(kSelectDifferences, Within("$1", "$2"),
                                       " ORDER BY entry_group <> 'public_namespaces', entry_group "
                                       "= 'paused', cursor FOR UPDATE OF d");
  return QueryEach<Difference>(tx, sql, {filter.app.key(), filter.env.key()}, DifferenceIn);
}

absl::StatusOr<std::string> ListDifferencePage(db::Transaction& tx, const ResourceName& filter,
                                               const v1::ListRestoreDifferencesRequest& request,
                                               AddToPage<const Difference&> add) {
  const std::string sql = absl::StrCat("SELECT * FROM (", kSelectDifferences, Within("$3", "$4"),
                                       ") listed WHERE cursor > $1 ORDER BY cursor LIMIT $2");
  return ListPage(tx, request, sql, {filter.app.key(), filter.env.key()},
                  [&add](const db::Row& row) { return add(DifferenceIn(row)); });
}

absl::Status AddPaused(db::Transaction& tx, int64_t environment_id, const ResourceName& name) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO restore_differences (environment_id, entry_group, key, revision, name)
    VALUES ($1, $2, $3, 0, $4) ON CONFLICT DO NOTHING)sql";
  return tx.Execute(kSql, {environment_id, kPaused, name.key(), name.str()});
}

absl::Status Forget(db::Transaction& tx, const Difference& difference) {
  return ForgetLost(tx, {difference.environment_id, {difference.group}, {difference.key}});
}

}  // namespace serin::admin::restores
