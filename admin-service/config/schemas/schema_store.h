#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/schemas/schema.h"
#include "serin/v1/schemas.pb.h"

namespace serin::admin {

// Without its name and warnings.
absl::StatusOr<std::optional<v1::Schema>> FindSchema(db::Transaction& tx, int64_t definition_id);

// That of a locked namespace. The lock makes a public namespace and its overrides take turns, since
// two changes that each fit may not fit together.
absl::StatusOr<std::optional<Schema>> LockSchema(db::Transaction& tx, const Namespace& ns);

absl::Status SaveSchema(Write& write, int64_t definition_id, const std::string& text);
// Whether there was one.
absl::StatusOr<bool> RemoveSchema(Write& write, int64_t definition_id);

}  // namespace serin::admin
