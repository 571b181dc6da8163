#include "common/service/serve.h"

#include <atomic>

#include "common/metrics/metrics.h"
#include "common/program/log.h"
#include "common/program/service_main.h"
#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin {
namespace {

// Takes up renewed certificates. `last` is how that went before, so that the log has it once.
void Renew(tls::Certificates& certificates, absl::Status& last) {
  const absl::StatusOr<bool> changed = certificates.Reload();
  LOG_IF(INFO, changed.value_or(false)) << "reloaded the TLS certificate";
  LOG_IF(WARNING, !changed.ok() && changed.status() != last)
      << "keeping the TLS certificate in use: " << changed.status().message();
  last = changed.status();
  metrics::Gauge("serin_tls_certificate_expiry_timestamp_seconds",
                 "When the certificate that is in use expires")
      .Set(absl::ToDoubleSeconds(certificates.current()->expire_time - absl::UnixEpoch()));
}

}  // namespace

absl::Status Serve(rpc::Server& grpc_server, const CommonSettings& settings,
                   const ServiceParts& parts) {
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
  tls::Certificates* certificates = settings.certificates.get();
  http::ServerOptions http_options = parts.http;
  http_options.certificates = certificates;
  // A replica that is full must not be taken for dead.
  http_options.vital_paths = {"/healthz", "/readyz", "/metrics"};
  const auto http_server = http::Server::Start(http_options, route);
  RETURN_IF_ERROR(Prefixed("--http_address", http_server.status()));
  RETURN_IF_ERROR(Prefixed("--grpc_address",
                           grpc_server.Start({parts.grpc_address, settings.grpc_max_connections,
                                              certificates, parts.require_client_certificate})));
  LOG(INFO) << "listening" << (certificates == nullptr ? "" : " with TLS") << ": gRPC on "
            << parts.grpc_address << ", HTTP on " << parts.http.address;

  const metrics::Gauge readiness("serin_ready", "1 while the service is ready");
  absl::Status renewal;
  absl::Status last = absl::UnknownError("not checked yet");
  do {
    const absl::Status now = parts.check_ready();
    if (now != last && !absl::IsFailedPrecondition(now)) {
      LOG_IF(INFO, now.ok()) << "ready";
      LOG_IF(WARNING, !now.ok()) << "not ready: " << now.message();
    }
    last = now;
    grpc_server.SetServing(now.ok());
    ready = now.ok();
    readiness.Set(ready ? 1 : 0);
    if (parts.on_tick) parts.on_tick();
    if (certificates != nullptr) Renew(*certificates, renewal);
  } while (!absl::IsFailedPrecondition(last) &&
           !WaitForStopSignal(ready ? absl::Seconds(1) : absl::Milliseconds(50)));

  LOG(INFO) << "stopping";
  ready = false;
  readiness.Set(0);
  grpc_server.SetServing(false);
  (*http_server)->StopKeepingAlive();
  // A second signal cuts the delay short.
  if (last.ok()) WaitForStopSignal(settings.shutdown_delay);
  grpc_server.Stop(absl::Seconds(5), parts.on_stop);
  return absl::IsFailedPrecondition(last) ? last : absl::OkStatus();
}

}  // namespace serin
