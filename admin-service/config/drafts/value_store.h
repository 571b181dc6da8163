#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"

// The table `config_values`, which is the only place where values are stored.
namespace serin::admin {

// Stores the values, encrypting those whose keys are secret, and gives each entry its id.
absl::Status InsertValues(Write& write, const Namespace& ns, const std::vector<Entry*>& entries);

// The keys that are marked as secret, sorted. They need not have values.
absl::StatusOr<std::vector<std::string>> SecretKeysOf(db::Transaction& tx, const Namespace& ns);

}  // namespace serin::admin
