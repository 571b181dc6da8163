#include "common/model/resolution/ip_address.h"

#include <arpa/inet.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin {
namespace {

constexpr std::array<uint8_t, 12> kIpv4Prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};

}  // namespace

absl::StatusOr<IpAddress> IpAddress::Parse(absl::string_view text) {
  const std::string trimmed(absl::StripAsciiWhitespace(text));
  IpAddress address;
  if (!absl::StrContains(trimmed, '\0')) {
    if (inet_pton(AF_INET, trimmed.c_str(), &address.bytes_[kIpv4Prefix.size()]) == 1) {
      std::ranges::copy(kIpv4Prefix, address.bytes_.begin());
      return address;
    }
    if (inet_pton(AF_INET6, trimmed.c_str(), address.bytes_.data()) == 1) return address;
  }
  return Error(reasons::kInvalidField, Quote(text), " is not an IP address");
}

IpAddress IpAddress::Masked(int bits) const {
  IpAddress masked = *this;
  for (uint8_t& byte : masked.bytes_) {
    byte &= static_cast<uint8_t>(0xFF00 >> std::clamp(bits, 0, 8));
    bits -= 8;
  }
  return masked;
}

std::string IpAddress::str() const {
  std::array<char, INET6_ADDRSTRLEN> text{};
  if (std::equal(kIpv4Prefix.begin(), kIpv4Prefix.end(), bytes_.begin())) {
    // Every fetch asks for this, and inet_ntop goes through sprintf.
    return absl::StrCat(+bytes_[12], ".", +bytes_[13], ".", +bytes_[14], ".", +bytes_[15]);
  }
  return inet_ntop(AF_INET6, bytes_.data(), text.data(), text.size());
}

absl::StatusOr<IpRange> IpRange::Parse(absl::string_view text) {
  const size_t slash = text.find('/');
  const absl::StatusOr<IpAddress> address = IpAddress::Parse(text.substr(0, slash));
  const int width = absl::StrContains(text, ':') ? IpAddress::kBits : 32;
  int length = width;
  const bool length_is_valid =
      slash == absl::string_view::npos ||
      (absl::SimpleAtoi(text.substr(slash + 1), &length) && length >= 0 && length <= width);
  if (!address.ok() || !length_is_valid) {
    return Error(reasons::kInvalidField, Quote(text),
                 " is neither an IP address nor a CIDR range like 10.1.0.0/16");
  }
  const int bits = IpAddress::kBits - width + length;
  return IpRange{address->Masked(bits), bits};
}

}  // namespace serin
