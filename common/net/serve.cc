#include "common/net/serve.h"

#include <atomic>
#include <thread>

#include "absl/synchronization/notification.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/runtime/log.h"
#include "common/base/runtime/metrics.h"
#include "common/base/runtime/service_main.h"

// jemalloc's settings. Left alone, it keeps what a burst has freed for as long as a thread is idle,
// and keeps large blocks for each thread's arena apart.
// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage)
const char* malloc_conf = "background_thread:true,dirty_decay_ms:2000,oversize_threshold:1048576";

namespace serin {
namespace {

// Reloads renewed TLS files, and logs each outcome once.
class Renewer {
 public:
  explicit Renewer(const CommonSettings& settings) : settings_(settings) {}

  void Renew() {
    if (settings_.authorities != nullptr)
      Log("authorities", settings_.authorities->Reload(), last_for_authorities_);
    if (settings_.certificates == nullptr) return;
    Log("certificate", settings_.certificates->Reload(), last_for_certificate_);
    metrics::Gauge("serin_tls_certificate_expiry_timestamp_seconds",
                   "When the certificate that is in use expires")
        .Set(absl::ToDoubleSeconds(settings_.certificates->current()->expire_time -
                                   absl::UnixEpoch()));
  }

 private:
  static void Log(const char* what, const absl::StatusOr<bool>& changed, absl::Status& last) {
    LOG_IF(INFO, changed.value_or(false)) << "reloaded the TLS " << what;
    LOG_IF(WARNING, !changed.ok() && changed.status() != last)
        << "keeping the TLS " << what << " in use: " << changed.status().message();
    last = changed.status();
  }

  const CommonSettings& settings_;
  absl::Status last_for_authorities_;
  absl::Status last_for_certificate_;
};

// `ready` and `others` must outlive the server.
absl::StatusOr<std::unique_ptr<http::Server>> StartHttp(const CommonSettings& settings,
                                                        http::ServerOptions options,
                                                        const std::atomic<bool>& ready,
                                                        const http::Handler& others) {
  const auto route = [&](const http::Request& request, const std::shared_ptr<http::Reply>& reply) {
    if (request.path() == "/healthz" || (request.path() == "/readyz" && ready)) {
      reply->Send({.body = "ok\n"});
    } else if (request.path() == "/readyz") {
      reply->Send({.status = 503, .body = "not ready; the log says why\n"});
    } else if (request.path() == "/metrics") {
      reply->Send({.content_type = "text/plain; version=0.0.4", .body = metrics::Exposition()});
    } else if (others) {
      others(request, reply);
    } else {
      reply->Send({.status = 404, .body = "not found\n"});
    }
  };
  options.certificates = settings.certificates.get();
  // A replica that is full must not be taken for dead.
  options.always_served_paths = {"/healthz", "/readyz", "/metrics"};
  auto server = http::Server::Start(std::move(options), route);
  RETURN_IF_ERROR(Prefixed("--http_address", server.status()));
  return server;
}

metrics::Gauge ReadinessGauge() { return {"serin_ready", "1 while the service is ready"}; }

}  // namespace

absl::Status StayLiveDuring(const CommonSettings& settings, const http::ServerOptions& http,
                            absl::FunctionRef<absl::Status()> preparation) {
  const std::atomic<bool> ready = false;
  const http::Handler no_others;
  ReadinessGauge().Set(0);
  ASSIGN_OR_RETURN(const auto server, StartHttp(settings, http, ready, no_others));
  absl::Notification prepared;
  const std::jthread renewing([&] {
    Renewer renewer(settings);
    do {
      renewer.Renew();
    } while (!prepared.WaitForNotificationWithTimeout(absl::Seconds(1)));
  });
  absl::Status status = preparation();
  prepared.Notify();
  return status;
}

absl::Status Serve(rpc::Server& grpc_server, const CommonSettings& settings,
                   const ServiceParts& parts) {
  std::atomic<bool> ready = false;
  ASSIGN_OR_RETURN(const auto http_server,
                   StartHttp(settings, parts.http, ready, parts.http_handler));
  const tls::Certificates* certificates = settings.certificates.get();
  const tls::Authorities* client_authorities =
      parts.require_client_certificate ? settings.authorities.get() : nullptr;
  RETURN_IF_ERROR(Prefixed("--grpc_address",
                           grpc_server.Start({parts.grpc_address, settings.grpc_max_connections,
                                              certificates, client_authorities})));
  LOG(INFO) << "listening" << (certificates == nullptr ? "" : " with TLS") << ": gRPC on "
            << parts.grpc_address << ", HTTP on " << parts.http.address;

  const metrics::Gauge readiness = ReadinessGauge();
  Renewer renewer(settings);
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
    renewer.Renew();
  } while (!absl::IsFailedPrecondition(last) &&
           !WaitForStopSignal(ready ? absl::Seconds(1) : absl::Milliseconds(50)));

  LOG(INFO) << "stopping";
  ready = false;
  readiness.Set(0);
  grpc_server.SetServing(false);
  http_server->StopKeepingAlive();
  // A second signal cuts the delay short.
  if (last.ok()) WaitForStopSignal(settings.shutdown_delay);
  grpc_server.Stop(absl::Seconds(5), parts.on_stop);
  return absl::IsFailedPrecondition(last) ? last : absl::OkStatus();
}

}  // namespace serin
