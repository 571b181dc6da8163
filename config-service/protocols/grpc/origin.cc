#include "config-service/protocols/grpc/origin.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"

#include "common/base/crypto.h"

namespace serin::config {
namespace {

// From "ipv4:10.0.0.1:5000" or "ipv6:%5B::1%5D:5000".
std::optional<IpAddress> AddressOfPeer(absl::string_view peer) {
  peer.remove_prefix(peer.find(':') + 1);
  const absl::StatusOr<IpAddress> address = IpAddress::Parse(absl::StrReplaceAll(
      peer.substr(0, peer.rfind(':')), {{"%5B", ""}, {"%5D", ""}, {"[", ""}, {"]", ""}}));
  return address.ok() ? std::optional(*address) : std::nullopt;
}

}  // namespace

Origin Origin::Of(const grpc::ServerContextBase& context, bool with_address) {
  constexpr absl::string_view kScheme = "Bearer ";
  Origin origin;
  if (with_address) {
    origin.peer = context.peer();
    origin.address = AddressOfPeer(origin.peer);
  }
  const auto& headers = context.client_metadata();
  if (const auto header = headers.find("authorization"); header != headers.end()) {
    const absl::string_view value(header->second.data(), header->second.size());
    if (absl::StartsWithIgnoreCase(value, kScheme)) {
      origin.bearer = std::string(absl::StripAsciiWhitespace(value.substr(kScheme.size())));
    }
  }
  return origin;
}

bool Origin::Proves(absl::string_view secret) const { return crypto::SecretsEqual(bearer, secret); }

}  // namespace serin::config
