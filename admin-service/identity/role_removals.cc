#include "admin-service/identity/role_removals.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/substitute.h"

#include "admin-service/identity/user_store.h"
#include "common/base/macros.h"
#include "common/model/scope.h"

namespace serin::admin {
namespace {

// `condition` picks among the roles `r`. An imported grant is forgotten as well, so that an import
// which brings its cluster or namespace again also brings the grant.
absl::Status EndRoles(Write& write, absl::string_view condition,
                      const std::vector<db::Param>& params) {
  constexpr absl::string_view kSql = R"sql(
    WITH limits AS (DELETE FROM token_limits r WHERE r.app_id IS NOT NULL AND $0),
      ended AS (DELETE FROM grants r WHERE r.app_id IS NOT NULL AND $0 RETURNING *)
    DELETE FROM import_states WHERE key = ANY(ARRAY(
      SELECT 'users/' || u.name_key || ' ' || role || ' on ' || scope_key
      FROM ended JOIN users u ON u.id = ended.user_id)))sql";
  // Whoever gives a role holds this from finding its scope until the commit.
  RETURN_IF_ERROR(LockUsers(write));
  return write.tx().Execute(absl::Substitute(kSql, condition), params);
}

// `condition` picks among the clusters `c`. The default one comes with every environment, so a role
// on it in all of them never runs out.
absl::Status EndRolesOnClusters(Write& write, absl::string_view condition, int64_t id) {
  constexpr absl::string_view kMeansOnlyOne = R"sql(
    EXISTS (
      SELECT FROM clusters c
      WHERE $0 AND c.app_id = r.app_id AND c.name_key = lower(r.cluster COLLATE "C")
        AND c.name_key <> 'default' AND coalesce(r.environment_id = c.environment_id, NOT EXISTS (
          SELECT FROM clusters other
          WHERE other.app_id = c.app_id AND other.name_key = c.name_key AND other.id <> c.id))))sql";
  return EndRoles(write, absl::Substitute(kMeansOnlyOne, condition), {id});
}

// `condition` picks among the definitions `d`.
absl::Status EndRolesOnDefinitions(Write& write, absl::string_view condition, int64_t id) {
  constexpr absl::string_view kMeansOne = R"sql(
    r.namespace <> '' AND EXISTS (
      SELECT FROM namespace_definitions d WHERE d.name_key = lower(r.namespace COLLATE "C")
        AND (d.is_public OR d.app_id = r.app_id) AND $0))sql";
  return EndRoles(write, absl::Substitute(kMeansOne, condition), {id});
}

}  // namespace

absl::Status EndRolesOnCluster(Write& write, int64_t cluster_id) {
  return EndRolesOnClusters(write, "c.id = $1", cluster_id);
}

absl::Status EndRolesOnClustersIn(Write& write, int64_t environment_id) {
  return EndRolesOnClusters(write, "c.environment_id = $1", environment_id);
}

absl::Status EndRolesOnOverride(Write& write, const ResourceName& name) {
  return EndRoles(write,
                  "r.app_id = (SELECT id FROM apps WHERE name_key = $1) AND r.scope_key = $2",
                  {name.app.key(), absl::AsciiStrToLower(Scope::Of(name).target())});
}

absl::Status EndRolesOnDefinition(Write& write, int64_t definition_id) {
  return EndRolesOnDefinitions(write, "d.id = $1", definition_id);
}

absl::Status EndRolesOnPublicDefinitionsOf(Write& write, int64_t app_id) {
  return EndRolesOnDefinitions(write, "d.is_public AND d.app_id = $1", app_id);
}

}  // namespace serin::admin
