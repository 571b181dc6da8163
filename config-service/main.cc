#include <memory>
#include <string>

#include "absl/flags/flag.h"
#include "absl/strings/str_format.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"

#include "common/crypto/crypto.h"
#include "common/db/connection_string.h"
#include "common/program/service_main.h"
#include "common/rpc/internal_headers.h"
#include "common/service/serve.h"
#include "common/status/error.h"
#include "common/status/macros.h"
#include "config-service/delivery/grpc_service.h"
#include "config-service/replica/follower.h"
#include "config-service/tracking/reporter.h"

ABSL_FLAG(std::string, grpc_address, "127.0.0.1:9080", "Where to serve clients over gRPC");
ABSL_FLAG(std::string, http_address, "127.0.0.1:8080", "Where to serve HTTP");
ABSL_FLAG(std::string, database_url, "",
          "The PostgreSQL primary, as postgresql://user:password@host/name; it is only read");
ABSL_FLAG(std::string, environment, "", "The environment to serve, such as dev");
ABSL_FLAG(std::string, admin_address, "127.0.0.1:9060",
          "The admin service's gRPC address, for reporting clients");
ABSL_FLAG(std::string, admin_credential_file, "",
          "File with the secret that the admin service knows this service by");
ABSL_FLAG(std::string, advertise_grpc_address, "",
          "HOST:PORT at which clients can reach this replica, or its load balancer, over gRPC");
ABSL_FLAG(std::string, advertise_http_url, "",
          "URL at which clients can reach this replica, or its load balancer, over HTTP");
ABSL_FLAG(absl::Duration, check_interval, absl::Seconds(1),
          "How often to look for changes without having been notified");

namespace serin::config {
namespace {

http::Response AnswerStatus(const Delivery& delivery, const http::Request& request) {
  if (request.path() != "/status") return {.status = 404, .body = "not found\n"};
  // An id has no character that JSON would escape.
  return {.content_type = "application/json",
          .body = absl::StrFormat(
              R"({"environment":"%s","revision":%d,"streams":%d,"applied":%d,"rejected":%d})"
              "\n",
              delivery.replica.environment().str(), delivery.replica.revision().value_or(0),
              delivery.hub.size(), delivery.applied.load(), delivery.rejected.load())};
}

Peers::Replica ThisReplica() {
  Peers::Replica self;
  self.set_id(crypto::RandomHex(16));
  self.set_grpc_address(absl::GetFlag(FLAGS_advertise_grpc_address));
  self.set_http_url(absl::GetFlag(FLAGS_advertise_http_url));
  return self;
}

absl::Status Run() {
  const auto environment = Id::Parse(IdKind::kEnvironment, absl::GetFlag(FLAGS_environment));
  RETURN_IF_ERROR(Prefixed("--environment", environment.status()));
  const std::string database_url = absl::GetFlag(FLAGS_database_url);
  RETURN_IF_ERROR(db::ConnectionString(database_url, /*application=*/"").status());
  const absl::Duration check_interval = absl::GetFlag(FLAGS_check_interval);
  if (check_interval <= absl::ZeroDuration()) {
    return absl::InvalidArgumentError("--check_interval: must be more than zero");
  }
  ASSIGN_OR_RETURN(
      const std::string credential,
      ReadSecretFile("admin_credential_file", absl::GetFlag(FLAGS_admin_credential_file)));

  const rpc::Channel admin(absl::GetFlag(FLAGS_admin_address),
                           {{rpc::kServiceCredentialHeader, credential}});
  Tracker tracker;
  Peers peers(ThisReplica());
  const Reporter reporter(admin, *environment, tracker, peers);

  Replica replica(*environment, ConfigProcessors());
  FreshnessGate gate(replica);
  Delivery delivery{replica, gate, tracker, peers};
  const auto deliver = [&delivery](const Audiences& changed) { delivery.hub.Wake(changed); };
  const Follower follower(replica, gate, {database_url, check_interval, deliver});

  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  const std::unique_ptr<grpc::Service> service = NewGrpcService(delivery);
  rpc::Server server(limits::kClientRequestBytes);
  server.AddService(*service);
  return Serve(
      server,
      {.grpc_address = absl::GetFlag(FLAGS_grpc_address),
       .http = {.address = absl::GetFlag(FLAGS_http_address)},
       .http_handler = [&](const http::Request& request,
                           const auto& reply) { reply->Send(AnswerStatus(delivery, request)); },
       .check_ready =
           [&replica] {
             return replica.revision() ? absl::OkStatus()
                                       : absl::UnavailableError("nothing has been loaded yet");
           },
       .on_tick = [&delivery] { delivery.views.Sweep(); },
       .on_stop = [&delivery] { delivery.hub.DismissAll(); }});
}

}  // namespace
}  // namespace serin::config

int main(int argc, char** argv) {
  return serin::ServiceMain(argc, argv, "Serin's config service: serves one environment's clients.",
                            serin::config::Run);
}
