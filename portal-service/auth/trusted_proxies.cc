#include "portal-service/auth/trusted_proxies.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/macros.h"

namespace serin::portal {
namespace {

// Some proxies add the port: "10.0.0.1:5000" or "[::1]:5000".
absl::StatusOr<IpAddress> ParseHop(absl::string_view hop) {
  hop = absl::StripAsciiWhitespace(hop);
  if (absl::ConsumePrefix(&hop, "[")) return IpAddress::Parse(hop.substr(0, hop.find(']')));
  return IpAddress::Parse(std::ranges::count(hop, ':') == 1 ? hop.substr(0, hop.find(':')) : hop);
}

// Farthest first. A proxy may add a header of its own instead of appending to the caller's.
std::vector<absl::string_view> ForwardedHops(const http::Request& request) {
  std::vector<absl::string_view> hops;
  for (const auto& [name, value] : request.headers) {
    if (!absl::EqualsIgnoreCase(name, "X-Forwarded-For")) continue;
    for (const absl::string_view hop : absl::StrSplit(value, ',')) hops.push_back(hop);
  }
  return hops;
}

}  // namespace

absl::StatusOr<TrustedProxies> TrustedProxies::Parse(const std::vector<std::string>& ranges) {
  TrustedProxies proxies;
  for (const std::string& text : ranges) {
    ASSIGN_OR_RETURN(const IpRange range, IpRange::Parse(text));
    proxies.ranges_.push_back(range);
  }
  return proxies;
}

std::string TrustedProxies::CallerOf(const http::Request& request) const {
  const absl::StatusOr<IpAddress> peer = IpAddress::Parse(request.peer);
  if (!peer.ok()) return request.peer;
  IpAddress caller = *peer;
  for (auto hops = ForwardedHops(request); !hops.empty() && Trusts(caller); hops.pop_back()) {
    const absl::StatusOr<IpAddress> hop = ParseHop(hops.back());
    if (!hop.ok()) break;
    caller = *hop;
  }
  return caller.str();
}

bool TrustedProxies::Trusts(const IpAddress& address) const {
  return std::ranges::any_of(ranges_,
                             [&](const IpRange& range) { return range.Contains(address); });
}

}  // namespace serin::portal
