#include "admin-service/policy/request_store.h"

#include <algorithm>
#include <utility>

#include "admin-service/core/lookup.h"
#include "admin-service/core/workers.h"
#include "common/model/api/time.h"

namespace serin::admin {
namespace {

// How soon it is noticed that a request has gone stale, and how often a revert is tried.
constexpr absl::Duration kRecheckInterval = absl::Seconds(10);

constexpr absl::string_view kSelectRequest = R"sql(
  SELECT id, id AS cursor, app, request, EXISTS (SELECT FROM apps WHERE id = app_id) AS app_exists
  FROM change_requests )sql";

absl::StatusOr<RequestRecord> RequestIn(const db::Row& row) {
  RequestRecord record{.name = {.app = Id(row.Text("app")), .request = row.Int("id")},
                       .app_exists = row.Bool("app_exists")};
  ASSIGN_OR_RETURN(record.stored, row.Parse<internal::v1::StoredChangeRequest>("request"));
  return record;
}

absl::StatusOr<RequestRecord> SelectRequest(db::Transaction& tx, const std::string& text,
                                            absl::string_view lock) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kChangeRequest}));
  ASSIGN_OR_RETURN(
      const db::Row row,
      FindRow(tx, name, absl::StrCat(kSelectRequest, "WHERE id = $1 AND app_key = $2 ", lock),
              {name.request, name.app.key()}));
  return RequestIn(row);
}

std::optional<absl::Time> NextCheckTime(const RequestRecord& record, absl::Time now) {
  const v1::ChangeRequest& request = record.request();
  if (record.awaits_revert()) {
    const absl::Time revert = rpc::FromProto(request.revert_time());
    return revert > now || request.message().empty() ? revert : now + kRecheckInterval;
  }
  if (!record.is_open()) return std::nullopt;
  if (!request.has_schedule_time()) return now + kRecheckInterval;
  return std::min(now + kRecheckInterval, rpc::FromProto(request.schedule_time()));
}

}  // namespace

bool RequestRecord::is_open() const {
  return request().state() == v1::ChangeRequest::STATE_PENDING ||
         request().state() == v1::ChangeRequest::STATE_APPROVED;
}

bool RequestRecord::awaits_revert() const {
  return request().state() == v1::ChangeRequest::STATE_APPLIED && request().has_revert_time();
}

std::vector<ResourceName> RequestRecord::targets() const {
  const auto parsed = [this](const std::string& text) {
    return ResourceName::Parse(text).value_or(ResourceName{.app = name.app});
  };
  std::vector<ResourceName> targets;
  for (const auto& effect : request().effects()) targets.push_back(parsed(effect.target()));
  if (targets.empty()) targets.push_back(parsed(stored.resource()));
  return targets;
}

std::vector<Scope> RequestRecord::scopes() const {
  std::vector<Scope> scopes;
  for (const ResourceName& target : targets()) {
    Scope& scope = scopes.emplace_back(Scope::Of(target));
    if (!app_exists) scope.app = Id();
  }
  return scopes;
}

absl::StatusOr<RequestRecord> InsertRequest(db::Transaction& tx, const AppRecord& app,
                                            internal::v1::StoredChangeRequest stored) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO change_requests (app_id, app, app_key, request) VALUES ($1, $2, $3, '')
    RETURNING id)sql";
  ASSIGN_OR_RETURN(const int64_t id,
                   QueryInt(tx, "id", kSql, {app.id, app.name.app.str(), app.name.app.key()}));
  return RequestRecord{.name = {.app = app.name.app, .request = id}, .stored = std::move(stored)};
}

absl::Status SaveRequest(db::Transaction& tx, const RequestRecord& record) {
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  // One that a restore has paused stays so until it ends.
  constexpr absl::string_view kSql = R"sql(
    UPDATE change_requests SET request = $2,
      due_time = CASE WHEN due_time = 'infinity' AND $3::timestamptz IS NOT NULL THEN due_time ELSE $3 END
    WHERE id = $1)sql";
  if (record.request().has_schedule_time() || record.awaits_revert()) {
    RETURN_IF_ERROR(WakeWorkers(tx, kRequestQueue));
  }
  return tx.Execute(kSql, {record.name.request, db::Bytes{record.stored.SerializeAsString()},
                           NextCheckTime(record, now)});
}

absl::StatusOr<RequestRecord> FindRequest(db::Transaction& tx, const std::string& name) {
  return SelectRequest(tx, name, "");
}

absl::StatusOr<RequestRecord> LockRequest(db::Transaction& tx, const std::string& name) {
  return SelectRequest(tx, name, "FOR UPDATE");
}

absl::StatusOr<std::optional<std::string>> ClaimDueRequest(db::Transaction& tx) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE change_requests SET due_time = now() + $1 * interval '1 second' WHERE id = (
      SELECT id FROM change_requests WHERE due_time <= now()
        AND NOT EXISTS (SELECT FROM unchecked_environments)
      ORDER BY due_time LIMIT 1 FOR UPDATE SKIP LOCKED)
    RETURNING id, app)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {absl::ToInt64Seconds(kRecheckInterval)}));
  if (rows.empty()) return std::nullopt;
  return ResourceName{.app = Id(rows.front().Text("app")), .request = rows.front().Int("id")}.str();
}

absl::StatusOr<std::string> ListRequestPage(db::Transaction& tx, const Id& app,
                                            const v1::ListChangeRequestsRequest& request,
                                            AddToPage<RequestRecord&> add) {
  const std::string sql = absl::StrCat(
      kSelectRequest, "WHERE id < coalesce(nullif($1, '')::bigint, 9223372036854775807)",
      app.empty() ? " AND $3 = ''" : " AND app_key = $3",
      request.show_closed() ? "" : " AND due_time IS NOT NULL", " ORDER BY id DESC LIMIT $2");
  const auto offer = [&add](const db::Row& row) -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(RequestRecord record, RequestIn(row));
    return add(record);
  };
  return ListPage(tx, request, sql, {app.key()}, offer, /*at_once=*/32);
}

}  // namespace serin::admin
