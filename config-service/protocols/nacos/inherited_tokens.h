#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

// The JSON Web Tokens that Nacos itself gave out. Clients that move to Serin while they run go on
// showing theirs, and Go's signs in again only when its token is about to expire.
namespace serin::config::nacos_api {

// Takes nacos.core.auth.plugin.nacos.token.secret.key, and returns its bytes.
absl::StatusOr<std::string> DecodeTokenKey(absl::string_view base64);

bool IsInheritedToken(absl::string_view token);

// The user whom Nacos gave the token to. `key` is empty if the operator has given none.
absl::StatusOr<std::string> UserOfInheritedToken(absl::string_view token, const std::string& key,
                                                 absl::Time now);

}  // namespace serin::config::nacos_api
