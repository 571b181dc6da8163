#include "admin-service/registry/split_hold.h"

#include <string>

#include "admin-service/catalog/namespaces.h"
#include "common/status/macros.h"

namespace serin::admin {

absl::Status CheckSplitIsFree(db::Transaction& tx, const StoredService& stored) {
  constexpr absl::string_view kSql = R"sql(
    SELECT 1 FROM rollouts r JOIN apps a ON a.id = r.app_id
    WHERE a.name_key = $1 AND r.environment_id = $2 AND r.number = $3 AND NOT r.ended)sql";
  const std::string& rollout = stored.service.split().rollout();
  if (rollout.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(rollout, {NameKind::kRollout}));
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(kSql, {name.app.key(), stored.environment_id, name.rollout}));
  if (rows.empty()) return absl::OkStatus();
  return RolloutInProgress("the traffic split of " + Describe(stored.name), rollout);
}

}  // namespace serin::admin
