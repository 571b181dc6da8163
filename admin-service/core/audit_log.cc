#include "admin-service/core/audit_log.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/model/scope.h"

namespace serin::admin {
namespace {

// The most refusal events that one user gets in 24 hours.
constexpr int64_t kMostRefusalEvents = 1000;

// Counts a refusal in the event that it repeats, and returns whether there is one. Past the limit,
// it first makes `row` the one that stands for all further refusals.
absl::StatusOr<bool> CountRepeat(db::Transaction& tx, internal::v1::Identity& actor,
                                 AuditRow& row) {
  constexpr absl::string_view kSql = R"sql(
    WITH recent AS (
      SELECT id, (token, on_behalf_of, method, resource, message) = ($2, $3, $4, $5, $6) AS is_same
      FROM audit_events
      WHERE kind = 'refusal' AND actor_key = $1 AND create_time > now() - interval '24 hours'
    ), counted AS (
      UPDATE audit_events SET count = count + 1, last_time = now()
      WHERE id = (SELECT max(id) FROM recent WHERE is_same)
    )
    SELECT count(*) AS events, bool_or(is_same) AS repeats FROM recent)sql";
  const std::string user = Id(actor.user()).key();
  const auto count = [&] {
    return tx.Query(
        kSql, {user, actor.token(), actor.on_behalf_of(), row.method, row.resource, row.message});
  };
  RETURN_IF_ERROR(
      tx.Execute("SELECT pg_advisory_xact_lock(hashtext('serin refusals'), hashtext($1))", {user}));
  ASSIGN_OR_RETURN(db::Rows found, count());
  if (!found.at(0).Bool("repeats") && found.at(0).Int("events") >= kMostRefusalEvents) {
    actor.clear_token();
    actor.clear_on_behalf_of();
    row = {.kind = v1::AuditEvent::KIND_REFUSAL,
           .method = "refusals",
           .resource = ResourceName{.user = Id(actor.user())}.str(),
           .message = absl::StrCat("all past ", kMostRefusalEvents, " different ones in 24 hours")};
    ASSIGN_OR_RETURN(found, count());
  }
  return found.at(0).Bool("repeats");
}

}  // namespace

absl::Status AppendToAudit(db::Transaction& tx, internal::v1::Identity actor, AuditRow row,
                           const std::string& request_json) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO audit_events (actor, token, method, resource, request, old_value_ids, new_value_ids,
                              kind, message, change_request, app_id, on_behalf_of, exemptions)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10,
            (SELECT id FROM apps WHERE name_key = $11), $12, $13))sql";
  // In one spelling, so that no way of writing a name keeps a row out of a search.
  std::string& resource = row.resource;
  Id app;
  if (const absl::StatusOr<ResourceName> name = ResourceName::Parse(resource); name.ok()) {
    resource = name->str();
    app = name->app;
  } else if (const absl::StatusOr<Scope> scope = Scope::Parse(resource); scope.ok()) {
    resource = scope->str();
    app = scope->app;
  }
  if (row.kind == v1::AuditEvent::KIND_REFUSAL) {
    ASSIGN_OR_RETURN(const bool is_repeat, CountRepeat(tx, actor, row));
    if (is_repeat) return absl::OkStatus();
  }
  return tx.Execute(
      kSql, {actor.user(), actor.token(), row.method, resource, request_json, row.old_value_ids,
             row.new_value_ids, AuditKindName(row.kind), row.message, row.change_request, app.key(),
             actor.on_behalf_of(), absl::StrJoin(row.exemptions, " ")});
}

bool IsRefusal(const absl::Status& failure) {
  constexpr std::array kRefusals{reasons::kPermissionDenied, reasons::kApprovalRequired,
                                 reasons::kOwnChange,        reasons::kFrozen,
                                 reasons::kSchemaViolation,  reasons::kDrasticChange,
                                 reasons::kRolloutNeeded};
  return std::ranges::any_of(kRefusals,
                             [&](const Reason& reason) { return HasReason(failure, reason); });
}

absl::Status AuditRefusal(db::Transaction& tx, const internal::v1::RecordRefusalRequest& refusal) {
  return AppendToAudit(tx, refusal.identity(),
                       {.kind = v1::AuditEvent::KIND_REFUSAL,
                        .method = refusal.method(),
                        .resource = refusal.resource(),
                        .message = Shorten(refusal.message(), limits::kDescriptionBytes)},
                       "{}");
}

std::string AuditKindName(v1::AuditEvent::Kind kind) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::AuditEvent::Kind_Name(kind), "KIND_"));
}

}  // namespace serin::admin
