#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// An instance's host, which the protocols call its `ip`: an IP address or a host name.
namespace serin::registry {

// The same text for every spelling of one host. An IP address may be in brackets, and an IPv6
// address may have a zone, as in `fe80::1%eth0`. INVALID_FIELD for what can reach no single host.
absl::StatusOr<std::string> CanonicalHost(absl::string_view host);

absl::string_view WithoutBrackets(absl::string_view host);

}  // namespace serin::registry
