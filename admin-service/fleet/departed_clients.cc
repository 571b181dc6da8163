#include "admin-service/fleet/departed_clients.h"

#include "common/model/limits.h"

namespace serin::admin {

absl::Status TrimDepartedClients(db::Transaction& tx) {
  constexpr absl::string_view kSql = R"sql(
    WITH departed AS (
      SELECT environment_id, id, app_key NOT IN (SELECT name_key FROM apps) AS is_unknown,
        row_number() OVER (PARTITION BY environment_id, app_key ORDER BY depart_time DESC) AS age
      FROM client_sessions WHERE depart_time < now() AND environment_id IN (
        SELECT environment_id FROM client_sessions WHERE depart_time < now()
        GROUP BY environment_id HAVING count(*) > $1)
    ), ranked AS (
      SELECT *, row_number() OVER (PARTITION BY environment_id ORDER BY is_unknown, age) AS place
      FROM departed
    )
    DELETE FROM client_sessions WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM client_sessions
      WHERE (environment_id, id) IN (SELECT environment_id, id FROM ranked WHERE place > $1)
        AND depart_time < now()
      LIMIT 50000 FOR UPDATE SKIP LOCKED)))sql";
  return tx.Execute(kSql, {limits::kDepartedClients});
}

}  // namespace serin::admin
