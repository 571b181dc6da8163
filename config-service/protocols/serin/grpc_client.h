#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "config-service/core/delivery/requester.h"
#include "config-service/protocols/grpc/origin.h"
#include "serin/client/v1/config.pb.h"

namespace serin::config {

// Fails if the client expects an environment other than `served`.
absl::StatusOr<Requester> RequesterOf(const client::v1::Client& described, Origin origin,
                                      const Id& served);

absl::Status CheckEnvironment(const std::string& expected, const Id& served);

// No name means `application`.
absl::StatusOr<Id> NamespaceAskedFor(const std::string& name);

}  // namespace serin::config
