#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

#include "admin-service/config/drafts/draft.h"
#include "serin/v1/releases.pb.h"

// What stands for a secret in a reply, and what that text means when it comes back.
namespace serin::admin {

inline constexpr const char* kHiddenValue = "<secret hidden>";

// What a reply may say of the value. Every value that leaves the service comes through here, except
// in a reveal.
std::string Redacted(const Entry& entry);
v1::DiffResponse::Change Redacted(const Change& change);

// Puts the secrets of `before` back wherever `after` has the text that stood for them, as it has
// when an export is imported again. On a branch, a secret that is `inherited` stays so. `marked`
// are the secret keys, in order.
absl::Status KeepHiddenValues(const Draft& before, const Content& inherited,
                              const std::vector<std::string>& marked, Draft& after);

}  // namespace serin::admin
