#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/catalog/namespaces.h"

namespace serin::admin {

// What someone should know before they release `changes` to `ns`.
absl::StatusOr<std::vector<std::string>> WarningsFor(db::Transaction& tx, const Namespace& ns,
                                                     const std::vector<Change>& changes);

}  // namespace serin::admin
