#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/schemas/schema.h"

namespace serin::admin {

inline constexpr size_t kMostViolations = 20;

// A rule that a value breaks. It quotes the schema and never the value, which may be secret.
struct Violation {
  // `db.hosts[0]`, or empty for the whole.
  std::string key;
  // `minimum: 1`.
  std::string rule;

  bool operator==(const Violation&) const = default;
};

// Returns up to kMostViolations. With `as_properties`, a string also counts as the number or
// boolean that it spells. LIMIT_EXCEEDED if it takes too many steps.
absl::StatusOr<std::vector<Violation>> Validate(const Schema& schema, const nlohmann::json& value,
                                                bool as_properties);

}  // namespace serin::admin
