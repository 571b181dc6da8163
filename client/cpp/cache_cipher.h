#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// Encryption of a cache file under an access key. docs/reference/sdk.md gives the format. It uses
// OpenSSL, which gRPC needs too, so that the SDK has no further dependency.
namespace serin::sdk {

absl::StatusOr<std::string> EncryptCache(absl::string_view access_key, absl::string_view context,
                                         absl::string_view text);

// Nothing unless the key and `context` are the same, and not a bit has been changed.
std::optional<std::string> DecryptCache(absl::string_view access_key, absl::string_view context,
                                        absl::string_view sealed);

}  // namespace serin::sdk
