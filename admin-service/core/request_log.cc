#include "admin-service/core/request_log.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin {

absl::StatusOr<std::optional<std::string>> ClaimRequest(const Read& read, const RequestKey& key,
                                                        const std::string& digest) {
  RETURN_IF_ERROR(limits::CheckLength("request_id", key.request_id, limits::kTermBytes));
  // Each claim clears more expired rows than it adds, so the log needs no sweeper.
  constexpr absl::string_view kClaim = R"sql(
    WITH expired AS (
      DELETE FROM request_log WHERE ctid = ANY(ARRAY(
        SELECT ctid FROM request_log
        WHERE create_time < now() - interval '24 hours' AND request_id <> $3
        ORDER BY create_time LIMIT 8 FOR UPDATE SKIP LOCKED))
    )
    INSERT INTO request_log (user_id, method, request_id, request_sha256) VALUES ($1, $2, $3, $4)
    ON CONFLICT DO NOTHING RETURNING true)sql";
  const int64_t user_id = read.actor().user_id;
  ASSIGN_OR_RETURN(
      const db::Rows claimed,
      read.tx().Query(kClaim, {user_id, key.method, key.request_id, db::Bytes{digest}}));
  if (!claimed.empty()) return std::nullopt;

  // A write, so that the commit waits for a synchronous standby. The first try's may not have.
  constexpr absl::string_view kEarlier = R"sql(
    UPDATE request_log SET reply = reply WHERE user_id = $1 AND method = $2 AND request_id = $3
    RETURNING request_sha256, reply)sql";
  ASSIGN_OR_RETURN(const db::Rows earlier,
                   read.tx().Query(kEarlier, {user_id, key.method, key.request_id}));
  if (earlier.empty()) return Error(reasons::kDatabaseConflict, "the request_id has just expired");
  if (earlier.front().Bytes("request_sha256") != digest) {
    return Error(reasons::kRequestIdReused, "request_id ", Quote(key.request_id),
                 " was used for a different request; give each change its own");
  }
  return earlier.front().Bytes("reply");
}

absl::Status RecordReply(const Read& read, const RequestKey& key, const std::string& reply) {
  return read.tx().Execute(
      "UPDATE request_log SET reply = $4 WHERE user_id = $1 AND method = $2 AND request_id = $3",
      {read.actor().user_id, key.method, key.request_id, db::Bytes{reply}});
}

}  // namespace serin::admin
