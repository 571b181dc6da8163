#pragma once

#include "absl/status/status.h"

#include "admin-service/config/releases/publisher.h"

// The two places at which a schema stops a change. Both give SCHEMA_VIOLATION, naming key and rule.
namespace serin::admin {

// A ReleaseGuard. It checks every view that the release would be part of: with each branch laid
// over it, and with each override over or public namespace under it.
absl::Status GuardSchema(Write& write, const GuardInput& input);

// Checks every view that a locked branch's current release is part of. Call it before the branch
// gets more clients.
absl::Status CheckPublishedFitsSchema(db::Transaction& tx, const Namespace& branch);

}  // namespace serin::admin
