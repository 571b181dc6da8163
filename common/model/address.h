#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace serin {

// Refuses a web address, which gRPC would only report as a failure to resolve a name.
absl::Status CheckGrpcAddress(absl::string_view address);
// Refuses a web address too, but its message shows a config service's port, not the portal's.
absl::Status CheckConfigAddress(absl::string_view address);

// An address with this in front is reached over TLS.
inline constexpr absl::string_view kTlsScheme = "grpcs://";
bool UsesTls(absl::string_view address);
absl::string_view WithoutTlsScheme(absl::string_view address);

}  // namespace serin
