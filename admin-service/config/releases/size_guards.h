#pragma once

#include "admin-service/config/releases/publisher.h"

namespace serin::admin {

// A ReleaseGuard. A branch and its parent can each be within the limits, and together be past them.
absl::Status GuardServedSize(Write& write, const GuardInput& input);

// A ReleaseGuard. Emptying a namespace, or more than doubling or halving a large one, is more often
// a wrong or truncated file than meant.
absl::Status GuardAgainstDrasticChange(Write& write, const GuardInput& input);

}  // namespace serin::admin
