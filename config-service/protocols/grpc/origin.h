#pragma once

#include <optional>
#include <string>

#include "grpcpp/server_context.h"

#include "common/model/resolution/ip_address.h"

namespace serin::config {

// What a call carries besides its messages.
struct Origin {
  static Origin Of(const grpc::ServerContextBase& context, bool with_address = true);

  // Whether the call's bearer secret is `secret`.
  bool Proves(absl::string_view secret) const;

  std::optional<IpAddress> address;
  // With the port, which tells one connection from another.
  std::string peer;
  std::string bearer;
};

}  // namespace serin::config
