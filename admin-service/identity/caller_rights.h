#pragma once

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "common/model/access/rights.h"

namespace serin::admin {

// The caller's rights as they are now, for lists and for checks that depend on stored data.
absl::StatusOr<Rights> RightsOf(const Read& read);

// What a user may do with a token that has no limits. Nothing, once disabled or deleted.
absl::StatusOr<Rights> RightsOfUser(db::Transaction& tx, int64_t user_id);

// PERMISSION_DENIED unless the caller has `permission` on `name`.
absl::Status RequirePermission(const Read& read, v1::Permission permission,
                               const ResourceName& name);

}  // namespace serin::admin
