#include "client/stack/stack.h"

#include <map>

#include "absl/memory/memory.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "client/stack/health.h"
#include "client/stack/postgres.h"
#include "client/stack/replicas.h"
#include "common/base/files.h"
#include "common/base/macros.h"

namespace serin::stack {
namespace {

void AddFlag(Server::Definition& service, absl::string_view flag, absl::string_view value) {
  service.command.arguments.push_back(absl::StrCat("--", flag, "=", value));
}

// As a variable, because every user of the machine can read a process's arguments.
void SetDatabase(Server::Definition& service, const std::string& url) {
  service.command.environment["SERIN_DATABASE_URL"] = url;
}

// "admin", "admin-2", ...
std::string ReplicaName(absl::string_view name, size_t earlier_replicas) {
  return earlier_replicas == 0 ? std::string(name) : absl::StrCat(name, "-", earlier_replicas + 1);
}

// One gRPC target for all of `services`.
std::string TargetOf(const std::vector<Server::Definition>& services) {
  if (services.size() == 1) return services.front().address;
  return "ipv4:" + absl::StrJoin(services, ",", [](std::string* target, const auto& service) {
           target->append(service.address);
         });
}

absl::Status StartTogether(const std::vector<Server*>& servers) {
  for (Server* server : servers) RETURN_IF_ERROR(server->Launch());
  for (Server* server : servers) RETURN_IF_ERROR(server->WaitUntilReady());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Stack>> Stack::Prepare(const std::filesystem::path& directory,
                                                      const Layout& layout) {
  ASSIGN_OR_RETURN(DataDirectory opened, DataDirectory::Open(directory));
  auto stack = absl::WrapUnique(new Stack(std::move(opened)));
  RETURN_IF_ERROR(stack->Define(layout));
  return stack;
}

Stack::~Stack() {
  while (!servers_.empty()) servers_.pop_back();
}

absl::StatusOr<const Port*> Stack::Reserve(int port) {
  ASSIGN_OR_RETURN(Port reserved, Port::Reserve(port));
  return &ports_.emplace_back(std::move(reserved));
}

absl::StatusOr<Server::Definition> Stack::DefineService(const std::string& program,
                                                        std::string name, Layout::Ports ports) {
  ASSIGN_OR_RETURN(const std::filesystem::path programs, files::ProgramDirectory());
  ASSIGN_OR_RETURN(const Port* http, Reserve(ports.http));
  ASSIGN_OR_RETURN(const Port* grpc, Reserve(ports.grpc));
  Server::Definition service{
      .command = {.arguments = {programs / program}},
      .log = directory_.logs() / (name + ".log"),
      .is_ready = [address = grpc->address()](pid_t) { return IsServing(address); },
      .address = grpc->address(),
      .http_address = http->address()};
  service.name = std::move(name);
  AddFlag(service, "grpc_address", service.address);
  AddFlag(service, "http_address", service.http_address);
  return service;
}

absl::Status Stack::Define(const Layout& layout) {
  // Ports come first, so that a clash is reported before the slow work of creating a database.
  ASSIGN_OR_RETURN(const Port* database_port, Reserve(layout.database_port));
  std::vector<Server::Definition> admins;
  for (const Layout::Ports ports : layout.admins) {
    std::string name = ReplicaName("admin", admins.size());
    ASSIGN_OR_RETURN(admins.emplace_back(), DefineService("serin-admin", std::move(name), ports));
  }
  ASSIGN_OR_RETURN(Server::Definition portal,
                   DefineService("serin-portal", "portal", layout.portal));
  std::vector<Server::Definition> configs;
  std::map<std::string, size_t> replica_counts;
  std::map<std::string, std::string> environments;
  for (const auto& [environment, ports] : layout.configs) {
    std::string name = ReplicaName("config-" + environment, replica_counts[environment]++);
    ASSIGN_OR_RETURN(configs.emplace_back(), DefineService("serin-config", std::move(name), ports));
    AddFlag(configs.back(), "environment", environment);
    environments.emplace(environment, configs.back().address);
  }

  ASSIGN_OR_RETURN(token_, directory_.LoadOrCreateSecret("admin-token", "serin_"));
  ASSIGN_OR_RETURN(password_, directory_.LoadOrCreateSecret("admin-password"));
  ASSIGN_OR_RETURN(portal_credential_, directory_.LoadOrCreateSecret("portal-credential"));
  ASSIGN_OR_RETURN(Postgres database, PreparePostgres(directory_, *database_port, layout.durable));
  RETURN_IF_ERROR(RetireSharedSecrets(directory_, layout.durable));
  ASSIGN_OR_RETURN(config_credential_, directory_.LoadOrCreateSecret("config-credential"));
  ASSIGN_OR_RETURN(const Secret secret_keys, directory_.LoadOrCreateSecret("secret-keys"));
  std::string role_scripts;
  for (size_t i = 0; i < configs.size(); ++i) {
    const std::string& environment = layout.configs[i].environment;
    ASSIGN_OR_RETURN(const secrets::ReplicaSecrets own,
                     WriteReplicaSecrets(directory_, environment));
    role_scripts += own.RoleScript();
    SetDatabase(configs[i], absl::StrCat("postgresql://", own.role, ":", own.password, "@",
                                         database_port->address(), "/serin"));
    const std::filesystem::path folder = ReplicaFolder(directory_, environment);
    AddFlag(configs[i], "admin_credential_file",
            (folder / secrets::ReplicaSecrets::kCredentialName).native());
    AddFlag(configs[i], "secret_key_file", (folder / secrets::ReplicaSecrets::kKeysName).native());
  }
  RETURN_IF_ERROR(RunWhileStopped(directory_, role_scripts, layout.durable));
  database_url_ = database.owner_url;
  servers_.emplace_back(std::move(database.server));

  const std::string admin_target = TargetOf(admins);
  AddFlag(portal, "admin_address", admin_target);
  AddFlag(portal, "admin_credential_file", portal_credential_.file.native());
  for (Server::Definition& admin : admins) {
    SetDatabase(admin, database.owner_url);
    AddFlag(admin, "portal_credential_file", portal_credential_.file.native());
    AddFlag(admin, "config_credential_file", config_credential_.file.native());
    AddFlag(admin, "bootstrap_token_file", token_.file.native());
    AddFlag(admin, "bootstrap_password_file", password_.file.native());
    AddFlag(admin, "secret_key_file", secret_keys.file.native());
    AddFlag(admin, "environments", absl::StrJoin(environments, ",", absl::PairFormatter("=")));
    AddFlag(admin, "open_environments", absl::StrJoin(layout.open_environments, ","));
    if (!layout.kubeconfig.empty()) AddFlag(admin, "kubeconfig", layout.kubeconfig.native());
    admins_.push_back(&servers_.emplace_back(std::move(admin)));
  }
  for (Server::Definition& config : configs) {
    AddFlag(config, "admin_address", admin_target);
    AddFlag(config, "portal_address", portal.address);
    AddFlag(config, "advertise_grpc_address", config.address);
    AddFlag(config, "advertise_http_url", "http://" + config.http_address + "/");
    configs_.push_back(&servers_.emplace_back(std::move(config)));
  }
  portal_ = &servers_.emplace_back(std::move(portal));
  return absl::OkStatus();
}

absl::Status Stack::Start() {
  RETURN_IF_ERROR(StartTogether({&postgres()}));
  RETURN_IF_ERROR(StartTogether(admins_));
  std::vector<Server*> rest = configs_;
  rest.push_back(portal_);
  return StartTogether(rest);
}

rpc::Channel Stack::ConnectAsAdministrator() const {
  return rpc::Channel(portal_->address(), {{"authorization", "Bearer " + token()}});
}

Variables Stack::variables() const {
  return {{"SERIN_PORTAL", portal_->address()},
          {"SERIN_PORTAL_URL", "http://" + portal_->http_address()},
          {"SERIN_TOKEN", token()},
          {"SERIN_DATABASE_URL", database_url_}};
}

}  // namespace serin::stack
