#pragma once

#include <set>
#include <string>

#include "absl/strings/string_view.h"

// The little that Serin needs to know of Prometheus's query language.
namespace serin::admin {

// The metrics that a valid query names, other than by a pattern.
std::set<std::string> MetricsIn(absl::string_view query);

// A regular expression, in parentheses and safe in any kind of quotes, that matches these IP
// addresses and nothing else. An IPv6 one may be in brackets, as it is before a port.
std::string AddressPattern(const std::set<std::string>& addresses);

}  // namespace serin::admin
