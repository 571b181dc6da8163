#include "config-service/protocols/apollo/call.h"

#include <functional>
#include <optional>
#include <utility>

#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::config::apollo {
namespace {

constexpr absl::string_view kNoApp = "ApolloNoAppIdPlaceHolder";

Id ClusterOr(absl::string_view text, const Id& otherwise) {
  if (text.empty()) return otherwise;
  return Id::Parse(IdKind::kCluster, text).value_or(otherwise);
}

std::optional<IpAddress> AddressOr(absl::string_view text, std::optional<IpAddress> otherwise) {
  if (text.empty()) return otherwise;
  const absl::StatusOr<IpAddress> address = IpAddress::Parse(text);
  return address.ok() ? *address : otherwise;
}

}  // namespace

absl::StatusOr<Requester> RequesterOf(const Call& call, absl::string_view app,
                                      absl::string_view cluster) {
  if (app.empty()) return Error(reasons::kInvalidField, "the parameter appId is required");
  ClientClaims claims{.app = absl::EqualsIgnoreCase(app, kNoApp) ? absl::string_view() : app};
  if (const absl::string_view label = call.target.Parameter("label"); !label.empty()) {
    claims.labels.emplace_back(label);
  }
  ASSIGN_OR_RETURN(Client client, Client::From(std::move(claims)));
  client.cluster = ClusterOr(cluster, DefaultCluster());
  client.data_center = ClusterOr(call.target.Parameter("dataCenter"), Id());
  client.ip = AddressOr(call.target.Parameter("ip"), SenderOf(call.request));
  return Requester{.client = std::move(client),
                   .proves = std::bind_front(&Signature::IsMadeWith, call.signature),
                   .protocol = v1::Client::PROTOCOL_APOLLO,
                   .refusal_prefix = call.signature.refusal_prefix()};
}

}  // namespace serin::config::apollo
