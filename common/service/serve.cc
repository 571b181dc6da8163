#include "common/service/serve.h"

#include <atomic>

#include "common/metrics/metrics.h"
#include "common/program/log.h"
#include "common/program/service_main.h"
#include "common/status/macros.h"

namespace serin {

absl::Status Serve(rpc::Server& grpc_server, const ServiceParts& parts) {
  std::atomic<bool> ready = false;
  const auto route = [&](const http::Request& request, const std::shared_ptr<http::Reply>& reply) {
    if (request.path() == "/healthz" || (request.path() == "/readyz" && ready)) {
      reply->Send({.body = "ok\n"});
    } else if (request.path() == "/readyz") {
      reply->Send({.status = 503, .body = "not ready; the log says why\n"});
    } else if (request.path() == "/metrics") {
      reply->Send({.content_type = "text/plain; version=0.0.4", .body = metrics::Exposition()});
    } else if (parts.http_handler) {
      parts.http_handler(request, reply);
    } else {
      reply->Send({.status = 404, .body = "not found\n"});
    }
  };
  ASSIGN_OR_RETURN(const auto http_server, http::Server::Start(parts.http, route));
  RETURN_IF_ERROR(grpc_server.Start(parts.grpc_address));
  LOG(INFO) << "listening: gRPC on " << parts.grpc_address << ", HTTP on " << parts.http.address;

  absl::Status last = absl::UnknownError("not checked yet");
  do {
    const absl::Status now = parts.check_ready();
    if (now != last) {
      LOG_IF(INFO, now.ok()) << "ready";
      LOG_IF(WARNING, !now.ok()) << "not ready: " << now.message();
    }
    last = now;
    grpc_server.SetServing(now.ok());
    ready = now.ok();
    if (parts.on_tick) parts.on_tick();
  } while (!WaitForStopSignal(ready ? absl::Seconds(1) : absl::Milliseconds(50)));

  LOG(INFO) << "stopping";
  ready = false;
  grpc_server.SetServing(false);
  if (parts.on_stop) parts.on_stop();
  grpc_server.Stop(absl::Seconds(5));
  return absl::OkStatus();
}

}  // namespace serin
