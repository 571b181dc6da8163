#include "admin-service/calls/audit_log.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"

#include "common/model/limits.h"
#include "common/model/scope.h"
#include "common/status/error.h"
#include "common/status/quote.h"

namespace serin::admin {

absl::Status AppendToAudit(db::Transaction& tx, const internal::v1::Identity& actor,
                           const AuditRow& row, const std::string& request_json) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO audit_events (actor, token, method, resource, request, old_value_ids, new_value_ids,
                              kind, message, change_request, app_id, on_behalf_of, exemptions)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10,
            (SELECT id FROM apps WHERE name_key = $11), $12, $13))sql";
  // In one spelling, so that no way of writing a name keeps a row out of a search.
  std::string resource = row.resource;
  Id app;
  if (const absl::StatusOr<ResourceName> name = ResourceName::Parse(resource); name.ok()) {
    resource = name->str();
    app = name->app;
  } else if (const absl::StatusOr<Scope> scope = Scope::Parse(resource); scope.ok()) {
    resource = scope->str();
    app = scope->app;
  }
  return tx.Execute(
      kSql, {actor.user(), actor.token(), row.method, resource, request_json, row.old_value_ids,
             row.new_value_ids, AuditKindName(row.kind), row.message, row.change_request, app.key(),
             actor.on_behalf_of(), absl::StrJoin(row.exemptions, " ")});
}

bool IsRefusal(const absl::Status& failure) {
  constexpr std::array kRefusals{reasons::kPermissionDenied, reasons::kApprovalRequired,
                                 reasons::kOwnChange,        reasons::kFrozen,
                                 reasons::kSchemaViolation,  reasons::kDrasticChange};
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
