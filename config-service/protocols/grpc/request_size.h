#pragma once

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "grpcpp/support/byte_buffer.h"

#include "common/model/limits.h"

namespace serin::config {

// gRPC has one limit for all methods, and that is set for Nacos's publishes.
inline absl::Status CheckRequestSize(const grpc::ByteBuffer& request) {
  if (request.Length() <= limits::kClientRequestBytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the limit is ", limits::kClientRequestBytes, " bytes a request"));
}

}  // namespace serin::config
