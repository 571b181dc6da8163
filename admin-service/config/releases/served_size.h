#pragma once

#include "admin-service/config/releases/publisher.h"

namespace serin::admin {

// A Guard. A branch and its parent can each be within the limits, and together be past them.
absl::Status GuardServedSize(Write& write, const Candidate& candidate);

// A Guard. Emptying a namespace, or more than doubling or halving a large one, is more often a
// wrong or truncated file than meant.
absl::Status GuardAgainstDrasticChange(Write& write, const Candidate& candidate);

}  // namespace serin::admin
