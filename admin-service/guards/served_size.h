#pragma once

#include "admin-service/releases/publisher.h"

namespace serin::admin {

// A Guard. A branch and its parent can each be within the limits, and together be past them.
absl::Status GuardServedSize(Write& write, const Namespace& ns, const Proposal& proposal,
                             const EntryRefs& served);

}  // namespace serin::admin
