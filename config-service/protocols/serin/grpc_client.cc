#include "config-service/protocols/serin/grpc_client.h"

#include <functional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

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
  if (with_address) origin.address = AddressOfPeer(context.peer());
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

absl::StatusOr<Requester> RequesterOf(const client::v1::Client& described, Origin origin,
                                      const Id& served) {
  RETURN_IF_ERROR(CheckEnvironment(described.environment(), served));
  ASSIGN_OR_RETURN(
      Client client,
      Client::From({.app = described.app(),
                    .cluster = described.cluster(),
                    .data_center = described.data_center(),
                    .id = described.id(),
                    .ip = described.ip(),
                    .labels = {described.labels().begin(), described.labels().end()}}));
  if (!client.ip && !described.observer()) client.ip = origin.address;
  return Requester{.client = std::move(client),
                   .proves = std::bind_front(&Origin::Proves, std::move(origin)),
                   .tracked = !described.observer()};
}

absl::Status CheckEnvironment(const std::string& expected, const Id& served) {
  if (expected.empty() || Id(expected) == served) return absl::OkStatus();
  return Error(reasons::kInvalidField, "this config service serves environment ",
               Quote(served.str()), ", not ", Quote(expected),
               "; `serin env list` shows each one's address");
}

absl::StatusOr<Id> NamespaceAskedFor(const std::string& name) {
  RETURN_IF_ERROR(limits::CheckLength("a namespace's name", name, limits::kTermBytes));
  return name.empty() ? DefaultNamespace() : Id::Parse(IdKind::kNamespace, name);
}

}  // namespace serin::config
