#include <string>

#include "absl/flags/flag.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"

#include "common/files/files.h"
#include "common/program/service_main.h"
#include "common/service/serve.h"
#include "portal-service/apollo/open_api.h"
#include "portal-service/console/routes.h"
#include "portal-service/gateway/gateway.h"
#include "portal-service/gateway/json_route.h"

ABSL_FLAG(std::string, grpc_address, "127.0.0.1:9070", "Where to serve the API over gRPC");
ABSL_FLAG(std::string, http_address, "127.0.0.1:8070",
          "Where to serve the console, the API as JSON, and Apollo's Open API");
ABSL_FLAG(std::string, admin_address, "127.0.0.1:9060", "The admin service's gRPC address");
ABSL_FLAG(std::string, admin_credential_file, "",
          "File with the secret that the admin service knows this service by");
ABSL_FLAG(std::string, console_dir, "",
          "The built console; by default ../share/serin/console from this program");
ABSL_FLAG(size_t, open_api_key_length, 128,
          "The most characters in a key that is sent to Apollo's Open API");
ABSL_FLAG(size_t, open_api_value_length, 20'000, "The same for a value");

namespace serin::portal {
namespace {

absl::StatusOr<Pages> LoadConsole() {
  if (const std::string given = absl::GetFlag(FLAGS_console_dir); !given.empty())
    return Pages::Load(given);
  ASSIGN_OR_RETURN(const std::filesystem::path programs, files::ProgramDirectory());
  return Pages::Load(programs.parent_path() / "share/serin/console");
}

absl::Status Run() {
  ASSIGN_OR_RETURN(
      const std::string credential,
      ReadSecretFile("admin_credential_file", absl::GetFlag(FLAGS_admin_credential_file)));
  const AdminClient admin(absl::GetFlag(FLAGS_admin_address), credential);
  const std::vector<const rpc::Method*> methods = rpc::MethodsIn(rpc::kManagementPackage);
  ASSIGN_OR_RETURN(const Gateway gateway, Gateway::Create(admin, methods));

  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  rpc::Server server;
  server.AddMethods(methods, [&gateway](const rpc::Incoming& call) {
    const auto parse = [&call] { return rpc::ParseRequest(call.method, call.request); };
    return gateway.Call(call.method, {std::string(call.header("authorization"))}, parse,
                        call.deadline);
  });
  ASSIGN_OR_RETURN(const Pages pages, LoadConsole());
  OpenApi open_api(gateway, {absl::GetFlag(FLAGS_open_api_key_length),
                             absl::GetFlag(FLAGS_open_api_value_length)});
  const auto answer = [&](const http::Request& request, const auto& reply) {
    std::optional<http::Response> response = AnswerConsole(pages, admin, request);
    if (!response) response = open_api.Answer(request);
    reply->Send(response ? *std::move(response) : AnswerJson(gateway, request));
  };
  std::vector<std::string> metered_paths{"console", "openapi"};
  for (const rpc::Method* method : methods) metered_paths.push_back(method->service()->full_name());
  return Serve(server, {.grpc_address = absl::GetFlag(FLAGS_grpc_address),
                        .http = {.address = absl::GetFlag(FLAGS_http_address),
                                 .worker_threads = 32,
                                 .max_body_bytes = limits::kMessageBytes,
                                 .metered_paths = metered_paths},
                        .http_handler = answer,
                        .check_ready = [&admin] { return admin.Check(); }});
}

}  // namespace
}  // namespace serin::portal

int main(int argc, char** argv) {
  return serin::ServiceMain(argc, argv, "Serin's portal: checks who is calling, and forwards.",
                            serin::portal::Run);
}
