#include "tests/faults/site.h"

#include <csignal>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "client/stack/health.h"
#include "common/base/crypto.h"
#include "common/secrets/replica_secrets.h"
#include "tests/faults/connections.h"
#include "tests/support/backup.h"
#include "tests/support/program.h"
#include "tests/support/sql.h"
#include "tests/support/status_matchers.h"
#include "tests/support/waiting.h"

namespace serin::faults {
namespace {

using test::Must;

std::vector<std::string> ReplicationSettings() {
  return {"wal_keep_size=64MB", "wal_retrieve_retry_interval=100ms"};
}

void SetVariables(stack::Server& server, const std::map<std::string, std::string>& variables) {
  for (const auto& [name, value] : variables) server.command().environment["SERIN_" + name] = value;
}

}  // namespace

Site::Site()
    : directory_(Must(files::TemporaryDirectory::Make("serin-faults"))),
      token_("serin_" + crypto::RandomHex(32)),
      databases_{test::Cluster("postgres-1", ReplicationSettings()),
                 test::Cluster("postgres-2", ReplicationSettings())} {
  const auto secret = [this](const std::string& name, const std::string& text) {
    Must(files::WritePrivateFile(directory() / name, text));
    return (directory() / name).string();
  };
  const std::string portal_credential = secret("portal-credential", crypto::RandomHex(32));
  const std::string config_credential = secret("config-credential", crypto::RandomHex(32));
  const std::string keys = secret("secret-keys", crypto::RandomHex(32));
  primary().Create();
  primary().CreateSerinsDatabase();
  test::Sql superuser(primary().url());
  const auto dev = Must(secrets::ReplicaSecrets::Derive(keys, config_credential, Id("dev")));
  Must(dev.WriteTo(directory() / "config-dev"));
  superuser.Run(
      absl::StrCat("CREATE ROLE ", dev.role, " LOGIN PASSWORD '", test::Cluster::kPassword, "'"));
  superuser.Run("ALTER SYSTEM SET synchronous_standby_names = '*'");
  superuser.Run("SELECT pg_reload_conf()");

  std::vector<std::string> admin_addresses;
  for (const char* name : {"admin-1", "admin-2"}) {
    stack::Server& admin = Define("serin-admin", name);
    admins_.push_back({admin, ConnectToDatabases(admin, "serin"), {Lay(admin.address())}});
    admin_addresses.push_back(admins_.back().from_callers[0]->address());
    SetVariables(admin, {{"PORTAL_CREDENTIAL_FILE", portal_credential},
                         {"CONFIG_CREDENTIAL_FILE", config_credential},
                         {"BOOTSTRAP_TOKEN_FILE", secret("admin-token", token_)},
                         {"SECRET_KEY_FILE", keys},
                         {"ENVIRONMENTS", "dev"},
                         {"OPEN_ENVIRONMENTS", "dev"},
                         {"ADVERTISE_GRPC_ADDRESS", admin_addresses.back()}});
  }
  configured_hosts_.insert(admin_addresses.begin(), admin_addresses.end());
  const std::string admin_target = "ipv4:" + absl::StrJoin(admin_addresses, ",");
  for (const char* name : {"portal-1", "portal-2"}) {
    portals_.push_back({Define("serin-portal", name)});
    SetVariables(portals_.back().server,
                 {{"ADMIN_ADDRESS", admin_target}, {"ADMIN_CREDENTIAL_FILE", portal_credential}});
  }
  configured_hosts_.insert(portals_[0].server.address());
  for (const char* name : {"config-1", "config-2"}) {
    stack::Server& config = Define("serin-config", name);
    configs_.push_back({config,
                        ConnectToDatabases(config, dev.role),
                        {Lay(config.address()), Lay(config.http_address())}});
    SetVariables(config, {{"ENVIRONMENT", "dev"},
                          {"ADMIN_ADDRESS", admin_target},
                          {"ADMIN_CREDENTIAL_FILE", directory() / "config-dev/credential"},
                          {"PORTAL_ADDRESS", portals_[0].server.address()},
                          {"SECRET_KEY_FILE", directory() / "config-dev/secret-keys"},
                          {"SNAPSHOT_DIR", directory() / name},
                          {"LONG_POLL_TIMEOUT", "3s"}});
  }
  Heal();
}

stack::Server& Site::Define(const std::string& program, const std::string& name) {
  const std::string grpc = ports_.emplace_back(Must(stack::Port::Reserve(0))).address();
  const std::string http = ports_.emplace_back(Must(stack::Port::Reserve(0))).address();
  return services_.emplace_back(stack::Server::Definition{
      .name = name,
      .command = {.arguments = {test::BuiltProgram(program), "--grpc_address=" + grpc,
                                "--http_address=" + http}},
      .log = directory() / (name + ".log"),
      .is_ready = [grpc](pid_t) { return stack::IsServing(grpc); },
      .address = grpc,
      .http_address = http});
}

Cable* Site::Lay(const std::string& target) { return &cables_.emplace_back(target); }

std::vector<Cable*> Site::ConnectToDatabases(stack::Server& server, const std::string& role) {
  std::vector<Cable*> cables{Lay(databases_[0].server().address()),
                             Lay(databases_[1].server().address())};
  for (const Cable* cable : cables) configured_hosts_.insert(cable->address());
  SetVariables(server, {{"DATABASE_URL",
                         absl::StrCat("postgresql://", role, ":", test::Cluster::kPassword, "@",
                                      cables[0]->address(), ",", cables[1]->address(), "/serin")}});
  return cables;
}

std::vector<std::string> Site::PortalAddresses() const {
  return {portals_[0].server.address(), portals_[1].server.address()};
}

std::vector<std::string> Site::ConfigAddresses() const {
  return {configs_[0].from_callers[0]->address(), configs_[1].from_callers[0]->address()};
}

std::vector<std::string> Site::ConfigUrls() const {
  return {"http://" + configs_[0].from_callers[1]->address(),
          "http://" + configs_[1].from_callers[1]->address()};
}

void Site::Heal() {
  for (Cable& cable : cables_) cable.Set(Cable::State::kWorking);
  for (stack::Server& service : services_) {
    service.Signal(SIGCONT);
    // Only a signal of ours may have ended it.
    if (const int code = service.ExitCode().value_or(0); code != 0 && code != 128 + SIGKILL) {
      throw std::runtime_error(service.name() + " " + DescribeExit(code));
    }
  }
  primary().Start();
  test::Cluster& standby = databases_.at(1 - primary_);
  if (std::exchange(standby_is_lost_, false)) standby.BecomeStandbyOf(primary());
  for (stack::Server& service : services_) Must(service.Launch());
  for (stack::Server& service : services_) Must(service.WaitUntilReady());
  AwaitStandby();
}

// A primary that has crashed shows commits that it never acknowledged, and that its standby may
// lack.
void Site::AwaitStandby() {
  test::Sql sql(primary().url());
  const std::string position = sql.Value("SELECT pg_current_wal_flush_lsn()");
  test::WaitUntil("the standby has caught up", [&] {
    return !sql.Run("SELECT FROM pg_stat_replication WHERE sync_state = 'sync' AND flush_lsn >= '" +
                    position + "'")
                .empty();
  });
}

void Site::PromoteStandby() {
  primary().server().Kill();
  primary_ = 1 - primary_;
  standby_is_lost_ = true;
  if (test::Sql(primary().url()).Value("SELECT pg_promote()") != "t")
    throw std::runtime_error("the standby was not promoted");
}

void Site::BackUp() {
  test::MustRun({test::PostgresProgram("pg_dump"), "--format=custom", "--file",
                 directory() / "backup", primary().url("serin", "serin")});
}

void Site::Restore() {
  for (Replica& admin : admins_) admin.server.Stop();
  test::Sql superuser(primary().url());
  superuser.Run("DROP DATABASE serin WITH (FORCE)");
  superuser.Run("CREATE DATABASE serin OWNER serin ENCODING 'UTF8' TEMPLATE template0");
  test::MustRun({test::PostgresProgram("pg_restore"), "--single-transaction", "--dbname",
                 primary().url("serin", "serin"), directory() / "backup"});
  // A service that asks the standby first would be told that there is no such database.
  const std::string position = superuser.Value("SELECT pg_current_wal_flush_lsn()");
  test::WaitUntil("the standby has it", [&] {
    return !superuser.Run("SELECT FROM pg_stat_replication WHERE replay_lsn >= '" + position + "'")
                .empty();
  });
}

void Site::MigrateAhead() {
  test::MigrateAhead(primary().url("serin", "serin"), "serin_config_dev");
}

std::set<std::string> Site::CalledHosts() {
  std::set<std::string> hosts;
  for (stack::Server& service : services_) {
    if (service.IsRunning())
      hosts.merge(PeersOf(service.id(), {service.address(), service.http_address()}));
  }
  return hosts;
}

std::string Site::Logs() {
  std::string logs;
  const auto add = [&logs](const stack::Server& server) {
    absl::StrAppend(&logs, "The log of ", server.name(), ":",
                    LastLines(files::ReadFile(server.log()).value_or(""), 25), "\n");
  };
  for (test::Cluster& database : databases_) add(database.server());
  for (const stack::Server& service : services_) add(service);
  return logs;
}

}  // namespace serin::faults
