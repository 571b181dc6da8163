#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/flags/flag.h"
#include "absl/strings/match.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"

#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/runtime/flags.h"
#include "common/base/runtime/service_main.h"
#include "common/model/address.h"
#include "common/net/rpc/request_id.h"
#include "common/net/serve.h"
#include "portal-service/apollo/open_api.h"
#include "portal-service/gateway/console_routes.h"
#include "portal-service/gateway/gateway.h"
#include "portal-service/gateway/json_route.h"

ABSL_FLAG(std::string, grpc_address, "127.0.0.1:9070",
          "HOST:PORT on which to serve the API over gRPC");
ABSL_FLAG(std::string, http_address, "127.0.0.1:8070",
          "HOST:PORT on which to serve the console, the API as JSON, and Apollo's Open API");
ABSL_FLAG(std::string, admin_address, "127.0.0.1:9060",
          "The admin service's gRPC address, with grpcs:// in front for TLS. A host name stands "
          "for all its addresses, and ipv4:A:PORT,B:PORT lists several");
ABSL_FLAG(std::string, admin_credential_file, "",
          "Required. File with the secret that this service authenticates with: the same as in the "
          "admin service's --portal_credential_file");
ABSL_FLAG(std::string, console_dir, "",
          "Directory of the built console, read at start-up; by default ../share/serin/console, "
          "relative to this program");
ABSL_FLAG(std::vector<std::string>, trusted_proxies, {},
          "Addresses or CIDR ranges of the proxies whose X-Forwarded-For header is trusted, "
          "separated by commas");
ABSL_FLAG(uint32_t, http_max_connections, 10'000, "How many HTTP connections to serve at once");
ABSL_FLAG(uint32_t, max_calls_per_second, serin::portal::Gateway::kDefaultCallsPerSecond,
          "How many calls each token may make in a second");
ABSL_FLAG(uint32_t, open_api_key_length, 128,
          "The most characters in a key that is sent to Apollo's Open API");
ABSL_FLAG(uint32_t, open_api_value_length, 20'000,
          "The most characters in a value that is sent to Apollo's Open API");

namespace serin::portal {
namespace {

absl::StatusOr<Pages> LoadConsole() {
  if (const std::string given = absl::GetFlag(FLAGS_console_dir); !given.empty()) {
    if (files::Exists(std::filesystem::path(given) / "index.html")) return Pages::Load(given);
    return absl::InvalidArgumentError("--console_dir: it has no index.html");
  }
  ASSIGN_OR_RETURN(const std::filesystem::path programs, files::ProgramDirectory());
  return Pages::Load(programs.parent_path() / "share/serin/console");
}

absl::StatusOr<std::string> AnswerGrpc(const Gateway& gateway, rpc::IncomingCall& call) {
  const auto receive = [&](const std::string& user) {
    return call.ReceiveWithinBudget(gateway.in_flight(), user,
                                    {IsLarge(call.method()), IsUrgent(call.method())});
  };
  net::InFlight::Permit turn;
  return gateway.Call(call.method(), {call.Header("authorization")}, receive, call.deadline(),
                      turn);
}

// Only somebody who is known may send a large body, and only when there is room for it.
http::BodyAdmission AdmitBody(const Gateway& gateway, const http::Request& request, size_t bytes) {
  const absl::Time deadline = absl::Now() + rpc::Channel::kDefaultTimeout;
  const bool is_open_api = OpenApi::Owns(request.path());
  const absl::StatusOr<Principal> principal = gateway.Authenticate(
      is_open_api ? Credential::OfBare(request.Header("Authorization")) : Credential::Of(request),
      deadline);
  absl::StatusOr<net::InFlight::Permit> room =
      principal.ok() ? gateway.in_flight().AwaitBytes(principal->identity.user(), bytes, deadline)
                     : principal.status();
  if (room.ok()) return std::shared_ptr<void>(*std::move(room));
  return is_open_api ? ApolloError(room.status(), request.path()) : JsonError(room.status());
}

absl::Status Run() {
  ASSIGN_OR_RETURN(
      const std::string credential,
      ReadSecretFile("admin_credential_file", absl::GetFlag(FLAGS_admin_credential_file)));
  ASSIGN_OR_RETURN(const CommonSettings settings, CommonSettings::Read());
  ASSIGN_OR_RETURN(const size_t max_connections, CountFlag(FLAGS_http_max_connections));
  ASSIGN_OR_RETURN(const size_t calls_per_second, CountFlag(FLAGS_max_calls_per_second));
  RETURN_IF_ERROR(
      Prefixed("--admin_address", CheckGrpcAddress(absl::GetFlag(FLAGS_admin_address))));
  const auto proxies = TrustedProxies::Parse(absl::GetFlag(FLAGS_trusted_proxies));
  RETURN_IF_ERROR(Prefixed("--trusted_proxies", proxies.status()));
  const AdminClient admin(absl::GetFlag(FLAGS_admin_address), credential, settings.to_admin);
  const std::vector<const rpc::Method*> methods = rpc::MethodsIn(rpc::kManagementPackage);
  ASSIGN_OR_RETURN(const Gateway gateway,
                   Gateway::Create(admin, methods, static_cast<int64_t>(calls_per_second)));

  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  net::SlowReaders slow_readers;
  rpc::Server server;
  server.AddMethods(
      methods, [&gateway](rpc::IncomingCall& call) { return AnswerGrpc(gateway, call); },
      slow_readers);
  ASSIGN_OR_RETURN(const Pages pages, LoadConsole());
  ASSIGN_OR_RETURN(const size_t key_length, CountFlag(FLAGS_open_api_key_length));
  ASSIGN_OR_RETURN(const size_t value_length, CountFlag(FLAGS_open_api_value_length));
  OpenApi open_api(gateway, {key_length, value_length});
  ConsoleRoutes console(pages, admin, *proxies);
  const auto answer = [&](const http::Request& request, const std::shared_ptr<http::Reply>& reply) {
    const rpc::RequestId request_id(request.Header(rpc::kRequestIdHeader));
    const auto send = [reply, &slow_readers,
                       id = rpc::RequestId::Current()](http::Response response) {
      response.headers.emplace_back(rpc::kRequestIdHeader, id);
      response.while_sending = [&slow_readers, bytes = response.body.size()](auto disconnect) {
        return slow_readers.Add({.bytes = bytes}, std::move(disconnect));
      };
      reply->Send(std::move(response));
    };
    if (console.Answer(request, send)) return;
    // Its clients take a 404 for success.
    if (absl::StartsWith(request.path(), "/nacos/")) {
      send({.status = 501, .body = "Nacos's clients call a config service, not the portal\n"});
      return;
    }
    send(OpenApi::Owns(request.path()) ? open_api.Answer(request) : AnswerJson(gateway, request));
  };
  std::vector<std::string> metered_paths{"console", "openapi"};
  for (const rpc::Method* method : methods) metered_paths.push_back(method->service()->full_name());
  return Serve(server, settings,
               {.grpc_address = absl::GetFlag(FLAGS_grpc_address),
                .http = {.address = absl::GetFlag(FLAGS_http_address),
                         .worker_threads = net::InFlight::kThreads,
                         .max_body_bytes = limits::kMessageBytes,
                         .max_connections = max_connections,
                         .admit_body = std::bind_front(AdmitBody, std::cref(gateway)),
                         .metered_paths = metered_paths},
                .http_handler = answer,
                .check_ready = [&admin] { return admin.Check(); },
                .on_tick = [&slow_readers] { slow_readers.Trim(); }});
}

}  // namespace
}  // namespace serin::portal

int main(int argc, char** argv) {
  return serin::ServiceMain(
      argc, argv, "Serin's portal: serves the API and the console, and checks who is calling.",
      serin::portal::Run);
}
