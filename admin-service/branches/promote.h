#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/releases/publisher.h"

namespace serin::admin {

// Publishes the locked branch's released overrides to its parent, and ends it. Both go out under
// one revision, so a client on the branch never sees the parent's old values in between.
absl::StatusOr<v1::ReleaseOutcome> Promote(Write& write, const Publisher& publisher,
                                           const Namespace& branch, const std::string& message,
                                           bool force);

}  // namespace serin::admin
