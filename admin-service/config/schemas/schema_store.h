#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/schemas/schema.h"
#include "serin/v1/schemas.pb.h"

namespace serin::admin {

// The stored schema, if any. Its name and warnings are not filled in.
absl::StatusOr<std::optional<v1::Schema>> FindSchema(db::Transaction& tx, int64_t definition_id);

// Locks and parses the schema of a locked namespace, if it has one. The lock serialises changes to
// a public namespace and its overrides, since two changes that each fit may not fit together.
absl::StatusOr<std::optional<Schema>> LockSchema(db::Transaction& tx, const Namespace& ns);

absl::Status SaveSchema(Write& write, int64_t definition_id, const std::string& text);
// Returns whether there was a schema.
absl::StatusOr<bool> RemoveSchema(Write& write, int64_t definition_id);

}  // namespace serin::admin
