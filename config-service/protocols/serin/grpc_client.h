#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "grpcpp/server_context.h"

#include "config-service/core/delivery/requester.h"
#include "serin/client/v1/config.pb.h"

namespace serin::config {

// What a call carries besides its messages.
struct Origin {
  static Origin Of(const grpc::ServerContextBase& context, bool with_address = true);

  // Whether the call's bearer secret is `secret`.
  bool Proves(absl::string_view secret) const;

  std::optional<IpAddress> address;
  std::string bearer;
};

// Fails if the client expects an environment other than `served`.
absl::StatusOr<Requester> RequesterOf(const client::v1::Client& described, Origin origin,
                                      const Id& served);

absl::Status CheckEnvironment(const std::string& expected, const Id& served);

// No name means `application`.
absl::StatusOr<Id> NamespaceAskedFor(const std::string& name);

}  // namespace serin::config
