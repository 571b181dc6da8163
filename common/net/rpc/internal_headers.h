#pragma once

// The headers of a call from one Serin service to the admin service.
namespace serin::rpc {

inline constexpr const char* kServiceCredentialHeader = "serin-service-credential";
// A serialized serin.internal.v1.Identity.
inline constexpr const char* kCallerHeader = "serin-caller-bin";

}  // namespace serin::rpc
