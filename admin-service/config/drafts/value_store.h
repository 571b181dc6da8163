#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"

// The one table of values.
namespace serin::admin {

// Encrypts those whose keys are secret, and gives each entry its id.
absl::Status InsertValues(Write& write, const Namespace& ns, const std::vector<Entry*>& entries);

// In order, whether they exist or not.
absl::StatusOr<std::vector<std::string>> SecretKeysOf(db::Transaction& tx, const Namespace& ns);

}  // namespace serin::admin
