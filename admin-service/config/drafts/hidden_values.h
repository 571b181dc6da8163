#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

#include "admin-service/config/drafts/draft.h"
#include "serin/v1/releases.pb.h"

// The placeholder that stands for a secret in replies, and its meaning when a caller sends it back.
namespace serin::admin {

inline constexpr const char* kHiddenValue = "<secret hidden>";

// The value, or kHiddenValue for a secret. Every value that leaves the service comes through here,
// except in a reveal.
std::string Redacted(const Entry& entry);
v1::DiffResponse::Change Redacted(const Change& change);

// Restores each secret of `before` whose value in `after` is kHiddenValue, as it is when an export
// is imported again. On a branch, an `inherited` secret stays inherited. `marked` are the secret
// keys, sorted.
absl::Status KeepHiddenValues(const Draft& before, const Content& inherited,
                              const std::vector<std::string>& marked, Draft& after);

}  // namespace serin::admin
