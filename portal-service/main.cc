#include <string>

#include "absl/flags/flag.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"

#include "common/files/files.h"
#include "common/program/service_main.h"
#include "common/service/serve.h"
#include "portal-service/console/routes.h"
#include "portal-service/gateway/gateway.h"
#include "portal-service/gateway/json_route.h"

ABSL_FLAG(std::string, grpc_address, "127.0.0.1:9070", "Where to serve the API over gRPC");
ABSL_FLAG(std::string, http_address, "127.0.0.1:8070",
          "Where to serve the console, and the API as JSON");
ABSL_FLAG(std::string, admin_address, "127.0.0.1:9060", "The admin service's gRPC address");
ABSL_FLAG(std::string, admin_credential_file, "",
          "File with the secret that the admin service knows this service by");
ABSL_FLAG(std::string, console_dir, "",
          "The built console; by default ../share/serin/console from this program");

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
  const auto answer = [&](const http::Request& request, const auto& reply) {
    std::optional<http::Response> page = AnswerConsole(pages, admin, request);
    reply->Send(page ? *std::move(page) : AnswerJson(gateway, request));
  };
  return Serve(server, {.grpc_address = absl::GetFlag(FLAGS_grpc_address),
                        .http = {.address = absl::GetFlag(FLAGS_http_address),
                                 .worker_threads = 32,
                                 .max_body_bytes = limits::kMessageBytes},
                        .http_handler = answer,
                        .check_ready = [&admin] { return admin.Check(); }});
}

}  // namespace
}  // namespace serin::portal

int main(int argc, char** argv) {
  return serin::ServiceMain(argc, argv, "Serin's portal: checks who is calling, and forwards.",
                            serin::portal::Run);
}
