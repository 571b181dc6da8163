#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "common/resolution/client.h"
#include "serin/client/v1/config.pb.h"

namespace serin::config {

// The client that a request describes. `peer` is gRPC's name for the other end of the connection.
absl::StatusOr<Client> ClientOf(const client::v1::Client& described, const std::string& peer);

// No name means `application`.
absl::StatusOr<Id> NamespaceAskedFor(const std::string& name);

}  // namespace serin::config
