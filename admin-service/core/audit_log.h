#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"

#include "common/db/transaction.h"
#include "serin/internal/v1/portal.pb.h"
#include "serin/v1/audit.pb.h"

namespace serin::admin {

struct AuditRow {
  v1::AuditEvent::Kind kind = v1::AuditEvent::KIND_CHANGE;
  std::string method;
  std::string resource;
  std::string message;
  std::string change_request;
  std::vector<std::string> exemptions;
  std::vector<int64_t> old_value_ids;
  std::vector<int64_t> new_value_ids;
};

// Adds a row to the audit trail. A refusal that repeats a recent one only raises that one's count.
absl::Status AppendToAudit(db::Transaction& tx, internal::v1::Identity actor, AuditRow row,
                           const std::string& request_json);

// Whether a permission or a guard caused `failure`, and not a mistake in the request. The message
// of such a failure never quotes a value, so it can be audited.
bool IsRefusal(const absl::Status& failure);
absl::Status AuditRefusal(db::Transaction& tx, const internal::v1::RecordRefusalRequest& refusal);

// "change", "refusal" and so on: how the database spells a kind.
std::string AuditKindName(v1::AuditEvent::Kind kind);

}  // namespace serin::admin
