#pragma once

#include "absl/status/statusor.h"

#include "admin-service/policy/request_store.h"
#include "common/model/access/rights.h"

namespace serin::admin {

// PERMISSION_DENIED unless `rights` have `permission` on all that the request changes.
absl::Status RequireOnAll(const Rights& rights, v1::Permission permission,
                          const RequestRecord& record);

// The request as a reply shows it, with its name and its diffs.
absl::StatusOr<v1::ChangeRequest> ShowRequest(const Read& read, const RequestRecord& record);

}  // namespace serin::admin
