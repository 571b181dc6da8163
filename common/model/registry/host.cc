#include "common/model/registry/host.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/resolution/ip_address.h"

namespace serin::registry {
namespace {

// Not a wildcard, which a server binds and may register by mistake, nor multicast or broadcast.
bool NamesOneHost(const IpAddress& address) {
  static const auto kOthers = std::to_array(
      {*IpRange::Parse("0.0.0.0"), *IpRange::Parse("::"), *IpRange::Parse("224.0.0.0/4"),
       *IpRange::Parse("ff00::/8"), *IpRange::Parse("255.255.255.255")});
  return std::ranges::none_of(kOthers,
                              [&address](const IpRange& range) { return range.Contains(address); });
}

// Wider than DNS's rule: Docker's names have underscores, and Kubernetes does not limit a label.
bool IsHostLabel(absl::string_view label) {
  return !label.empty() && label.front() != '-' && std::ranges::all_of(label, [](char c) {
    return absl::ascii_isalnum(c) || c == '-' || c == '_';
  });
}

bool IsDottedName(absl::string_view name, size_t max_length) {
  const std::vector<absl::string_view> labels = absl::StrSplit(name, '.');
  return name.size() <= max_length && std::ranges::all_of(labels, IsHostLabel);
}

bool IsHostName(absl::string_view host) {
  constexpr size_t kLongestName = 253;
  absl::ConsumeSuffix(&host, ".");
  // One that ends in a number is a mistyped IPv4 address. A container's id may be a longer number.
  uint32_t number = 0;
  return IsDottedName(host, kLongestName) &&
         !absl::SimpleAtoi(host.substr(host.rfind('.') + 1), &number);
}

// A zone names an interface of the sender's machine, so it does not tell two hosts apart.
std::optional<IpAddress> IpAddressIn(absl::string_view host) {
  constexpr size_t kLongestZone = 64;
  absl::string_view bare = WithoutBrackets(host);
  if (const size_t percent = bare.find('%'); percent != absl::string_view::npos) {
    if (!absl::StrContains(bare, ':') || !IsDottedName(bare.substr(percent + 1), kLongestZone)) {
      return std::nullopt;
    }
    bare = bare.substr(0, percent);
  }
  if (std::ranges::any_of(bare, absl::ascii_isspace)) return std::nullopt;
  const absl::StatusOr<IpAddress> address = IpAddress::Parse(bare);
  return address.ok() ? std::optional(*address) : std::nullopt;
}

}  // namespace

absl::StatusOr<std::string> CanonicalHost(absl::string_view host) {
  if (const std::optional<IpAddress> address = IpAddressIn(host)) {
    if (NamesOneHost(*address)) return address->str();
    return Error(reasons::kInvalidField, Quote(host),
                 " is not an address at which others can reach one host");
  }
  if (IsHostName(host)) return absl::AsciiStrToLower(host);
  return Error(reasons::kInvalidField, Quote(host),
               " is not an IPv4 or IPv6 address, or a host name");
}

absl::string_view WithoutBrackets(absl::string_view host) {
  if (absl::EndsWith(host, "]") && absl::ConsumePrefix(&host, "[")) host.remove_suffix(1);
  return host;
}

}  // namespace serin::registry
