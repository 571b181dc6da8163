#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"

namespace serin::admin {

// NOTHING_TO_ROLL_OUT unless the branch has a release to try, and its parent one to go back to
// unless this `may_be_first`. Also checks the release against the schema. Returns warnings.
absl::StatusOr<std::vector<std::string>> CheckCanRollOut(Write& write, const Namespace& branch,
                                                         bool may_be_first = false);

}  // namespace serin::admin
