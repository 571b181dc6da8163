#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

// Kubernetes' rules for names. `what` reads like "the namespace".
namespace serin::admin::workloads {

// Lower-case letters, digits and inner dashes: RFC 1123's label.
absl::Status CheckDnsLabel(absl::string_view what, absl::string_view text);
// Lower-case RFC 1123 labels joined by dots.
absl::Status CheckDnsName(absl::string_view what, absl::string_view text);

}  // namespace serin::admin::workloads
