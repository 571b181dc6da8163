#pragma once

#include <set>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

// The little that Serin needs to know of Prometheus's query language.
namespace serin::admin {

// The metrics that a valid query names, other than by a pattern.
std::set<std::string> MetricsIn(absl::string_view query);

// A regular expression, in parentheses and safe in any kind of quotes, that matches these IP
// addresses and nothing else. An IPv6 one may be in brackets, as it is before a port.
std::string AddressPattern(const std::set<std::string>& addresses);

// A query whose ranges reach back no further than `longest`. One with an `offset` looks at the past
// on purpose, and is left alone.
struct ShortenedQuery {
  std::string text;
  // If it adds up a range that was shortened, about what part of its whole value it comes to.
  double share = 1;
};
ShortenedQuery WithRangesWithin(const std::string& query, absl::Duration longest);

// Fails unless it is a metric's name, with or without matchers.
absl::Status CheckSelector(absl::string_view selector);
// Empty for an empty selector.
absl::string_view MetricNameIn(absl::string_view selector);
// A checked selector, with `suffix` after its name and one more matcher.
std::string Narrowed(absl::string_view selector, absl::string_view suffix,
                     absl::string_view matcher);

}  // namespace serin::admin
