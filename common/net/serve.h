#pragma once

#include <functional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

#include "common/net/common_settings.h"
#include "common/net/http/server.h"
#include "common/net/rpc/server.h"

namespace serin {

// What differs between the three services, for Serve.
struct ServiceParts {
  std::string grpc_address;
  // Whether the gRPC port answers only those with a certificate from --tls_ca_file.
  bool require_client_certificate = false;
  http::ServerOptions http;
  // Answers every path but /healthz, /readyz and /metrics. May be empty.
  http::Handler http_handler;
  // OK if the service can do its job, or else why not. Called about once a second.
  // FAILED_PRECONDITION says that it never will, and ends the service.
  std::function<absl::Status()> check_ready;
  // Housekeeping, called about once a second. May be empty.
  std::function<void()> on_tick;
  // Ends calls that would otherwise go on for ever. May be empty.
  std::function<void()> on_stop;
};

// Reports live but not ready on the HTTP port until `preparation` returns, so that no probe cuts it
// short.
absl::Status StayLiveDuring(const CommonSettings& settings, const http::ServerOptions& http,
                            absl::FunctionRef<absl::Status()> preparation);

// Listens on both ports, reports liveness and readiness on each, and returns after a stop signal
// once the calls in progress have ended.
absl::Status Serve(rpc::Server& grpc_server, const CommonSettings& settings,
                   const ServiceParts& parts);

}  // namespace serin
