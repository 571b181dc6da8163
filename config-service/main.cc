#include <sched.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <memory>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/runtime/flags.h"
#include "common/base/runtime/log.h"
#include "common/base/runtime/service_main.h"
#include "common/db/connection_string.h"
#include "common/model/address.h"
#include "common/net/http/status.h"
#include "common/net/rpc/internal_headers.h"
#include "common/net/serve.h"
#include "common/secrets/credentials.h"
#include "common/secrets/encryption_keys.h"
#include "common/secrets/key_file.h"
#include "config-service/core/replica/follower.h"
#include "config-service/core/replica/replica.h"
#include "config-service/core/tracking/reporter.h"
#include "config-service/core/tracking/restore_reporter.h"
#include "config-service/protocols/apollo/routes.h"
#include "config-service/protocols/nacos/grpc/service.h"
#include "config-service/protocols/nacos/http/routes.h"
#include "config-service/protocols/nacos/inherited_tokens.h"
#include "config-service/protocols/serin/services.h"
#include "config-service/protocols/spring/routes.h"

ABSL_FLAG(std::string, grpc_address, "127.0.0.1:9080",
          "HOST:PORT on which to serve clients over gRPC. Nacos's clients look for it at the HTTP "
          "port plus 1000");
ABSL_FLAG(std::string, http_address, "127.0.0.1:8080",
          "HOST:PORT on which to serve Apollo's, Nacos's and Spring Cloud Config's clients, "
          "/status, /healthz, /readyz and /metrics");
ABSL_FLAG(std::string, database_url, "",
          "The PostgreSQL primary, as a libpq URL such as postgresql://user:password@host/name. It "
          "may list several hosts. This service only reads");
ABSL_FLAG(std::string, database_password_file, "",
          "File whose first line is the password, if --database_url has none");
ABSL_FLAG(std::string, snapshot_dir, "",
          "Directory for a snapshot, from which this replica can start while PostgreSQL is down. "
          "Each replica needs its own. By default no snapshot is kept");
ABSL_FLAG(std::string, environment, "", "Required. The one environment to serve, such as dev");
ABSL_FLAG(std::string, admin_address, "127.0.0.1:9060",
          "The admin service's gRPC address, to which clients and instances are reported, with "
          "grpcs:// in front for TLS. A host name stands for all its addresses, and "
          "ipv4:A:PORT,B:PORT lists several");
ABSL_FLAG(std::string, admin_credential_file, "",
          "Required. File with the secret that this service authenticates with: `credential` from "
          "`serin replica-secrets`");
ABSL_FLAG(std::string, secret_key_file, "",
          "Required. File with the environment's encryption keys: `secret-keys` from `serin "
          "replica-secrets`");
ABSL_FLAG(std::string, portal_address, "127.0.0.1:9070",
          "The portal's gRPC address, to which changes through Nacos's API are forwarded");
ABSL_FLAG(std::string, advertise_grpc_address, "",
          "HOST:PORT at which clients can reach this replica, or its load balancer, over gRPC. "
          "Clients discover replicas by it");
ABSL_FLAG(std::string, advertise_http_url, "",
          "URL at which clients can reach this replica, or its load balancer, over HTTP. Clients "
          "discover replicas by it");
ABSL_FLAG(absl::Duration, check_interval, absl::Seconds(1),
          "How often to check the database for changes, in case a notification was missed");
ABSL_FLAG(uint32_t, http_max_connections, 100'000, "How many HTTP connections to serve at once");
ABSL_FLAG(uint32_t, max_streams, 100'000,
          "How many gRPC streams to serve at once. Watches, subscriptions and instance "
          "registrations each have this limit");
ABSL_FLAG(uint32_t, max_requests_per_second, 200'000,
          "How many requests each IP address may make in a second, not counting streams");
ABSL_FLAG(absl::Duration, drain_time, absl::Seconds(10),
          "After SIGTERM and --shutdown_delay, the longest time over which connected clients are "
          "moved to other replicas. At most 10m");
ABSL_FLAG(absl::Duration, http_idle_timeout, serin::http::ServerOptions().idle_timeout,
          "How long an HTTP client may take to send a request, or to read a response");
ABSL_FLAG(absl::Duration, long_poll_timeout, absl::Seconds(serin::limits::kQuietSeconds),
          "How long to hold an Apollo client's long poll when nothing changes, from 1s to 90s");
ABSL_FLAG(absl::Duration, nacos_poll_interval, absl::Seconds(3),
          "How often Nacos's HTTP clients are told to poll for a service's instances");
ABSL_FLAG(std::string, nacos_token_key_file, "",
          "File with the key that Nacos signed its tokens with. While clients move over from "
          "Nacos, it lets them go on using those tokens");
ABSL_FLAG(absl::Duration, signature_clock_skew, absl::Seconds(60),
          "How far the timestamp in an Apollo or Nacos client's signature may differ from this "
          "machine's clock");

namespace serin::config {
namespace {

http::Response AnswerStatus(const Replica& replica, Delivery& delivery,
                            const apollo::Throttle& throttle, Discovery& discovery) {
  // An id has no character that JSON would escape.
  return {.content_type = "application/json",
          .body = absl::StrCat(
              R"({"environment":")", replica.environment().str(), R"(","revision":)",
              replica.revision().value_or(0), R"(,"streams":)", delivery.streams().size(),
              R"(,"applied":)", static_cast<int64_t>(delivery.applied().value()), R"(,"rejected":)",
              static_cast<int64_t>(delivery.rejected().value()), R"(,"polls":)",
              delivery.polls().size(), R"(,"throttled":)", throttle.delayed(),
              R"(,"registryRevision":)", discovery.replica().revision().value_or(0),
              R"(,"subscribers":)", discovery.subscribers().size(), R"(,"holders":)",
              discovery.holders().size(), "}\n")};
}

void CountWatchers(Delivery& delivery, Discovery& discovery) {
  for (const auto& [kind, count] :
       {std::pair("stream", delivery.streams().size()), std::pair("poll", delivery.polls().size()),
        std::pair("subscriber", discovery.subscribers().size()),
        std::pair("holder", discovery.holders().size())}) {
    metrics::Gauge("serin_watchers", "Open streams and long polls", {{"kind", kind}})
        .Set(static_cast<double>(count));
  }
}

// Each write to a stream wakes another thread. Where cores are few, those would take turns
// with the thread that is writing to ten thousand more. This policy has them wait, and then catch
// up at once.
void LetThreadsFinishTheirTurns() {
  if (sched_getscheduler(0) != SCHED_OTHER) return;
  const sched_param none{};
  PLOG_IF(WARNING, sched_setscheduler(0, SCHED_BATCH, &none) != 0) << "cannot use SCHED_BATCH";
}

absl::StatusOr<http::ServerOptions> HttpOptions() {
  http::ServerOptions options{
      .address = absl::GetFlag(FLAGS_http_address),
      .max_header_bytes = limits::kClientHeaderBytes,
      .max_body_bytes = limits::kNacosPublishBytes,
      .metered_paths = {"configs", "configfiles", "notifications", "services", "nacos", "spring"}};
  ASSIGN_OR_RETURN(options.max_connections, CountFlag(FLAGS_http_max_connections));
  ASSIGN_OR_RETURN(options.idle_timeout,
                   TimeFlag(FLAGS_http_idle_timeout, absl::Seconds(1), absl::Hours(24)));
  return options;
}

absl::StatusOr<apollo::Options> ApolloOptions() {
  apollo::Options options;
  // Apollo's Java client gives up after 90 seconds.
  ASSIGN_OR_RETURN(options.poll_timeout,
                   TimeFlag(FLAGS_long_poll_timeout, absl::Seconds(1), absl::Seconds(90)));
  ASSIGN_OR_RETURN(options.allowed_clock_skew,
                   TimeFlag(FLAGS_signature_clock_skew, absl::Seconds(1), absl::Hours(24)));
  return options;
}

absl::StatusOr<nacos_api::Options> NacosOptions(absl::Duration allowed_clock_skew) {
  nacos_api::Options options{.allowed_clock_skew = allowed_clock_skew};
  ASSIGN_OR_RETURN(options.poll_interval,
                   TimeFlag(FLAGS_nacos_poll_interval, absl::Milliseconds(100), absl::Minutes(10)));
  const std::string path = absl::GetFlag(FLAGS_nacos_token_key_file);
  if (path.empty()) return options;
  ASSIGN_OR_RETURN(const std::string text, ReadSecretFile("nacos_token_key_file", path));
  const absl::StatusOr<std::string> key = nacos_api::DecodeTokenKey(text);
  RETURN_IF_ERROR(Prefixed("--nacos_token_key_file", key.status()));
  options.token_key = *key;
  return options;
}

absl::StatusOr<Follower::Options> FollowerOptions() {
  Follower::Options options{.snapshot_dir = absl::GetFlag(FLAGS_snapshot_dir)};
  ASSIGN_OR_RETURN(options.database_url,
                   db::WithPasswordFrom(absl::GetFlag(FLAGS_database_password_file),
                                        absl::GetFlag(FLAGS_database_url)));
  options.check_interval = absl::GetFlag(FLAGS_check_interval);
  if (options.check_interval <= absl::ZeroDuration()) {
    return absl::InvalidArgumentError("--check_interval: must be more than zero");
  }
  if (!options.snapshot_dir.empty()) {
    RETURN_IF_ERROR(
        Prefixed("--snapshot_dir", files::MakePrivateDirectories(options.snapshot_dir)));
    if (access((options.snapshot_dir / ".").c_str(), W_OK) != 0) {
      return Prefixed("--snapshot_dir", files::FileError(errno, "write in", options.snapshot_dir));
    }
  }
  return options;
}

absl::Status CheckAddresses() {
  RETURN_IF_ERROR(
      Prefixed("--admin_address", CheckGrpcAddress(absl::GetFlag(FLAGS_admin_address))));
  RETURN_IF_ERROR(
      Prefixed("--portal_address", CheckGrpcAddress(absl::GetFlag(FLAGS_portal_address))));
  if (const std::string address = absl::GetFlag(FLAGS_advertise_grpc_address); !address.empty()) {
    RETURN_IF_ERROR(Prefixed("--advertise_grpc_address", CheckConfigAddress(address)));
  }
  const std::string url = absl::GetFlag(FLAGS_advertise_http_url);
  if (url.empty() || url.starts_with("http://") || url.starts_with("https://"))
    return absl::OkStatus();
  return absl::InvalidArgumentError("--advertise_http_url: must start with http:// or https://");
}

constexpr const char* kSeeSeparating =
    R"(; see "Separating the environments" in docs/operate/upgrading.md)";

absl::Status UseKeysOf(const Id& environment) {
  const std::string path = absl::GetFlag(FLAGS_secret_key_file);
  if (path.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "--secret_key_file: required, since access keys are encrypted; `serin replica-secrets ",
        environment.str(), " DIR` makes it from the admin service's"));
  }
  RETURN_IF_ERROR(secrets::UseKeyFile(path));
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, secrets::KeyIds());
  bool has_master = false;
  for (const std::string& id : ids) {
    const Id owner = secrets::EnvironmentOf(id);
    has_master |= owner.empty();
    if (owner.empty() || owner == environment) continue;
    return absl::InvalidArgumentError(absl::StrCat("--secret_key_file: it is for ", owner.str(),
                                                   ", not for ", environment.str()));
  }
  LOG_IF(WARNING, has_master) << "--secret_key_file opens every environment" << kSeeSeparating;
  return absl::OkStatus();
}

http::Response Refusal(const absl::Status& status) {
  return {.status = http::StatusFor(status.code()),
          .body = absl::StrCat(status.message(), "\n"),
          .headers = {{"Retry-After", "1"}}};
}

Peers::Replica ThisReplica(const CommonSettings& settings) {
  Peers::Replica self;
  self.set_id(crypto::RandomHex(16));
  self.set_grpc_address(settings.Advertised(absl::GetFlag(FLAGS_advertise_grpc_address)));
  self.set_http_url(absl::GetFlag(FLAGS_advertise_http_url));
  return self;
}

// With the port, which tells apart the replicas of one machine.
std::string HostName(const std::string& http_address) {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return absl::StrCat(name.data(), ":", http_address.substr(http_address.rfind(':') + 1));
}

absl::Status Run() {
  LetThreadsFinishTheirTurns();
  const auto environment = Id::Parse(IdKind::kEnvironment, absl::GetFlag(FLAGS_environment));
  RETURN_IF_ERROR(Prefixed("--environment", environment.status()));
  ASSIGN_OR_RETURN(const CommonSettings settings, CommonSettings::Read());
  RETURN_IF_ERROR(CheckAddresses());
  ASSIGN_OR_RETURN(Follower::Options following, FollowerOptions());
  ASSIGN_OR_RETURN(const size_t max_streams, CountFlag(FLAGS_max_streams));
  ASSIGN_OR_RETURN(const size_t requests_per_second, CountFlag(FLAGS_max_requests_per_second));
  ASSIGN_OR_RETURN(const absl::Duration drain_time,
                   TimeFlag(FLAGS_drain_time, absl::ZeroDuration(), absl::Minutes(10)));
  ASSIGN_OR_RETURN(http::ServerOptions http_options, HttpOptions());
  ASSIGN_OR_RETURN(const apollo::Options apollo_options, ApolloOptions());
  ASSIGN_OR_RETURN(const nacos_api::Options nacos_options,
                   NacosOptions(apollo_options.allowed_clock_skew));
  ASSIGN_OR_RETURN(
      const std::string credential,
      ReadSecretFile("admin_credential_file", absl::GetFlag(FLAGS_admin_credential_file)));
  LOG_IF(WARNING, !secrets::IsReplicaCredential(credential))
      << "--admin_credential_file speaks for every environment" << kSeeSeparating;
  RETURN_IF_ERROR(UseKeysOf(*environment));

  const rpc::Channel admin(absl::GetFlag(FLAGS_admin_address),
                           {{rpc::kServiceCredentialHeader, credential}}, settings.to_admin);
  const Clock& clock = SystemClock();
  Tracker tracker(clock);
  Peers peers(ThisReplica(settings));
  Replica replica(*environment, ConfigProcessors());
  RestoreReporter restore_reporter(admin, *environment);

  FreshnessGate gate(replica);
  ClientRate rate(static_cast<int64_t>(requests_per_second), clock);
  net::SlowReaders slow_readers;
  Delivery delivery(replica, gate, tracker, slow_readers, clock);
  apollo::Routes apollo_routes(delivery, peers, apollo_options);
  spring::Routes spring_routes(delivery);
  Discovery discovery(replica, admin, peers.self().id(), slow_readers);
  nacos_api::Backend nacos(
      delivery, discovery, replica,
      rpc::Channel(absl::GetFlag(FLAGS_portal_address), {}, settings.to_others), nacos_options);
  nacos_api::Routes nacos_routes(nacos);
  nacos_api::Connections nacos_connections;
  http_options.admit_body = std::bind_front(&nacos_api::Routes::AdmitBody, &nacos_routes);
  for (Hub* hub : {&delivery.streams(), &discovery.subscribers(), &discovery.holders(),
                   &nacos_connections.hub()}) {
    hub->LimitTo(max_streams);
  }

  following.on_change = [&](const Topics& changed) {
    const Tracker::ReportPause pause(tracker);
    delivery.OnChange(changed);
    discovery.Wake(changed);
  };
  following.on_comparison = [&](Comparison found) { restore_reporter.Offer(std::move(found)); };
  const Follower follower(replica, gate, following);
  const Reporter reporter(admin, HostName(http_options.address), tracker, peers, replica, follower);
  following.on_comparison = nullptr;
  following.on_change = [&](const Topics& changed) { discovery.Wake(changed); };
  const Follower registry_follower(discovery.replica(), discovery.gate(), following);

  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  const std::unique_ptr<QueuedService> config_service = NewConfigService(delivery, peers, rate);
  const std::unique_ptr<QueuedService> discovery_service = NewDiscoveryService(discovery, rate);
  const std::unique_ptr<QueuedService> nacos_service =
      nacos_api::NewGrpcService(nacos, nacos_connections, rate);
  rpc::Server server(limits::kNacosPublishBytes);
  ServeOnQueues({config_service.get(), discovery_service.get(), nacos_service.get()}, server);

  const auto route = [&](const http::Request& request, const std::shared_ptr<http::Reply>& reply) {
    if (const absl::Status admitted = rate.Admit(request.peer); !admitted.ok()) {
      reply->Send(Refusal(admitted));
    } else if (apollo::Routes::Owns(request.path())) {
      apollo_routes.Handle(request, reply);
    } else if (spring::Routes::Owns(request.path())) {
      spring_routes.Handle(request, reply);
    } else if (nacos_api::Routes::Owns(request.path())) {
      nacos_routes.Handle(request, reply);
    } else if (request.path() == "/status") {
      reply->Send(AnswerStatus(replica, delivery, apollo_routes.throttle(), discovery));
    } else {
      reply->Send({.status = 404, .body = "not found\n"});
    }
  };
  const auto drain = [&] {
    nacos_connections.Close();
    // The instances of dismissed holders stay for their grace period.
    Drain({&delivery.streams(), &delivery.polls(), &discovery.subscribers(), &discovery.holders(),
           &nacos_connections.hub()},
          drain_time);
    discovery.forwarder().Stop();
  };
  const auto check_ready = [&]() -> absl::Status {
    RETURN_IF_ERROR(follower.Readiness());
    // The loss of the registry's snapshot must not keep the configuration from its clients.
    return registry_follower.has_tried_snapshot() ? absl::OkStatus()
                                                  : registry_follower.Readiness();
  };
  const auto tick = [&, next_keep_alive = absl::InfinitePast()]() mutable {
    slow_readers.Trim();
    delivery.Sweep();
    nacos_connections.Tick();
    CountWatchers(delivery, discovery);
    if (absl::Now() < next_keep_alive) return;
    next_keep_alive = absl::Now() + absl::Seconds(limits::kQuietSeconds);
    discovery.holders().KeepAlive();
    discovery.subscribers().KeepAlive();
  };
  return Serve(server, settings,
               {.grpc_address = absl::GetFlag(FLAGS_grpc_address),
                .http = http_options,
                .http_handler = route,
                .check_ready = check_ready,
                .on_tick = tick,
                .on_stop = drain});
}

}  // namespace
}  // namespace serin::config

int main(int argc, char** argv) {
  return serin::ServiceMain(argc, argv, "Serin's config service: serves one environment's clients.",
                            serin::config::Run);
}
