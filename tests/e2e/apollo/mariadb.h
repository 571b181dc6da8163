#pragma once

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"

#include "client/stack/port.h"
#include "common/base/files.h"
#include "tests/support/program.h"
#include "tests/support/status_matchers.h"

namespace serin::test {

// A MariaDB server on loopback. The user `reader`, whose password is `p@ss`, can only read.
class MariaDb {
 public:
  // `options` are more arguments for the server.
  explicit MariaDb(const Arguments& options = {})
      : directory_(Must(files::TemporaryDirectory::Make("serin-mariadb"))),
        port_(Must(stack::Port::Reserve(0))) {
    // A starting server deletes every `#sql` file in its temporary folder, whoever is using it.
    Must(files::MakePrivateDirectory(File("tmp")));
    Arguments settings{"--no-defaults", "--datadir=" + File("data"), "--tmpdir=" + File("tmp"),
                       "--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"};
    Check(RunProgram(With(
        {"mariadb-install-db"}, settings,
        {"--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve"})));
    settings.insert(settings.end(), options.begin(), options.end());
    server_.emplace(
        With({"/usr/sbin/mariadbd"}, settings,
             {"--user=root", "--socket=" + File("socket"), "--bind-address=127.0.0.1",
              "--port=" + std::to_string(port_.number()), "--character-set-server=utf8mb4",
              "--default-time-zone=+08:00", "--skip-name-resolve"}));
    server_->WaitForOutput("ready for connections");
    Run("CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'p@ss'; GRANT SELECT ON *.* TO "
        "reader@'127.0.0.1'");
  }

  int port() const { return port_.number(); }
  std::string address() const { return port_.address(); }

  // As root. Returns the rows, as lines.
  std::string Run(const std::string& sql) const {
    return Check(
        RunProgram({"mariadb", "--no-defaults", "--user=root", "--socket=" + File("socket"),
                    "--default-character-set=utf8mb4", "--skip-column-names"},
                   {.input = sql}));
  }

  // Creates ApolloPortalDB, DevDB and ProDB, with the rows of apollo_rows.sql.
  void LoadApollo() const {
    const auto script = [](const std::string& name) {
      return Must(files::ReadFile(SourceFile("tests/e2e/apollo/" + name)));
    };
    for (const char* database : {"ApolloPortalDB", "DevDB", "ProDB"})
      Run(absl::StrCat("CREATE DATABASE ", database, "; USE ", database, ";",
                       script("apollo_tables.sql")));
    Run(script("apollo_rows.sql"));
  }

 private:
  static Arguments With(Arguments program, const Arguments& settings, const Arguments& more) {
    program.insert(program.end(), settings.begin(), settings.end());
    program.insert(program.end(), more.begin(), more.end());
    return program;
  }

  static std::string Check(const Outcome& outcome) {
    if (outcome.exit_code != 0) throw std::runtime_error(outcome.out + outcome.err);
    return outcome.out;
  }

  std::string File(const char* name) const { return directory_.path() / name; }

  files::TemporaryDirectory directory_;
  stack::Port port_;
  std::optional<Program> server_;
};

}  // namespace serin::test
