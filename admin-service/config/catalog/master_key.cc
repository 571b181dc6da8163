#include "admin-service/config/catalog/master_key.h"

#include "absl/strings/str_join.h"

#include "admin-service/core/lookup.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<std::string> LockMasterKey(db::Transaction& tx) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query("SELECT key_id FROM sealing_key FOR SHARE", {}));
  if (!rows.empty()) return rows.front().Text("key_id");
  return Error(reasons::kSecretKeyMissing,
               "the database names no key to encrypt with; restart the admin service");
}

absl::Status CheckReplicasHaveKey(db::Transaction& tx, const std::string& master_id,
                                  const Id& environment) {
  constexpr absl::string_view kSql = R"sql(
    SELECT DISTINCT e.name FROM config_replicas r JOIN environments e ON e.id = r.environment_id
    WHERE r.expire_time > now() AND $2::text IN ('', e.name_key)
      AND NOT r.key_ids && ARRAY[$1::text, ($1 || '/' || e.name_key) COLLATE "default"]
    ORDER BY 1)sql";
  ASSIGN_OR_RETURN(const auto lacking,
                   QueryColumn(tx, "name", kSql, {master_id, environment.key()}));
  if (lacking.empty()) return absl::OkStatus();
  return Error(reasons::kSecretKeyMissing, "a config replica of ", absl::StrJoin(lacking, ", "),
               " does not have the key ", master_id,
               " yet; give them their new key files, and try again in a few seconds");
}

}  // namespace serin::admin
