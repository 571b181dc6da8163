#pragma once

#include <string>

#include "absl/status/status.h"
#include "grpcpp/support/status.h"

namespace serin::rpc {

// Carries the reason as a standard ErrorInfo, and shortens the message so that it fits in the
// trailers: gRPC would replace a longer one with RESOURCE_EXHAUSTED.
grpc::Status ToGrpc(const absl::Status& status);

absl::Status FromGrpc(const grpc::Status& status);

// The serialized google.rpc.ErrorInfo that holds the status's reason.
std::string SerializedErrorInfo(const absl::Status& status);

}  // namespace serin::rpc
