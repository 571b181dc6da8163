#include "tests/support/cluster.h"

#include <sys/stat.h>

#include "absl/strings/str_cat.h"

#include "client/stack/postgres.h"
#include "tests/support/program.h"
#include "tests/support/status_matchers.h"

namespace serin::test {

Cluster::Cluster(const std::string& name, const std::vector<std::string>& settings)
    : directory_(Must(files::TemporaryDirectory::Make("serin-cluster"))),
      port_(Must(stack::Port::Reserve(0))) {
  Must(files::MakePrivateDirectory(data()));
  Arguments arguments{PostgresProgram("postgres"), "--listen_addresses=127.0.0.1",
                      absl::StrCat("--port=", port()), "--unix_socket_directories=", "--fsync=off"};
  for (const std::string& setting : settings) arguments.push_back("--" + setting);
  server_.emplace(stack::Server::Definition{
      .name = name,
      .command = Must(stack::PostgresCommand(data(), arguments)),
      .log = directory_.path() / "log",
      .stop_signal = SIGINT,
      .is_ready = [data = data()](pid_t id) { return stack::PostmasterIsReady(data, id); },
      .address = port_.address()});
}

void Cluster::Replace(const std::vector<std::string>& maker) {
  server().Kill();
  // Running anything on it waits for the last of a killed server's backends.
  Must(RunToEnd(Must(stack::PostgresCommand(data(), {"true"}))));
  std::filesystem::remove_all(data());
  Must(files::MakePrivateDirectory(data()));
  Must(RunToEnd(Must(stack::PostgresCommand(data(), maker))));
}

void Cluster::Create() {
  Replace({PostgresProgram("initdb"), "--username=postgres", "--encoding=UTF8", "--locale=C",
           "--auth-local=reject", "--auth-host=scram-sha-256", "--wal-segsize=1", "--no-sync"});
  Must(RunToEnd(Must(stack::PostgresCommand(
                    data(), {PostgresProgram("postgres"), "--single", "--fsync=off", "postgres"})),
                absl::StrCat("ALTER ROLE postgres PASSWORD '", kPassword, "'\n")));
  Start();
}

void Cluster::BecomeStandbyOf(const Cluster& primary) {
  Replace({PostgresProgram("pg_basebackup"), "--dbname=" + primary.url(),
           absl::StrCat("--pgdata=", kLentDirectory), "--checkpoint=fast", "--write-recovery-conf",
           "--no-sync", "--no-manifest"});
  Start();
}

void Cluster::Start() {
  Must(server().Launch());
  Must(server().WaitUntilReady());
}

void Cluster::Give(const std::string& name, const std::string& content) const {
  const std::filesystem::path path = data() / name;
  Must(files::WritePrivateFile(path, content));
  struct stat owner{};
  if (stat(data().c_str(), &owner) != 0 || chown(path.c_str(), owner.st_uid, owner.st_gid) != 0) {
    Must(files::FileError(errno, "hand over", path));
  }
}

void Cluster::CreateSerinsDatabase() const {
  MustRun({PostgresProgram("psql"), "--no-psqlrc", "--file",
           SourceFile("deploy/postgres/roles.sql"), url()},
          {{"SERIN_OWNER_PASSWORD", kPassword}});
}

std::string Cluster::url(const std::string& role, const std::string& database) const {
  return absl::StrCat("postgresql://", role, ":", kPassword, "@", port_.address(), "/", database);
}

}  // namespace serin::test
