#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "admin-service/workloads/kubernetes/json.h"

// YAML as kubectl reads it, which is version 1.1: `yes` is true and `0644` is octal.
namespace serin::admin::kube {

// The documents in a YAML or JSON text. LIMIT_EXCEEDED if the text is longer than `most_bytes`, or
// its aliases make it so.
absl::StatusOr<std::vector<Json>> ReadObjects(absl::string_view text, size_t most_bytes);

std::string WriteObjects(const std::vector<Json>& objects);

}  // namespace serin::admin::kube
