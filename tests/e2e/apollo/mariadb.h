#pragma once

#include <optional>
#include <string>

#include "client/stack/port.h"
#include "common/files/files.h"
#include "tests/support/program.h"
#include "tests/support/status_matchers.h"

namespace serin::test {

// A MariaDB server on loopback. The user `reader`, whose password is `p@ss`, can only read.
class MariaDb {
 public:
  MariaDb()
      : directory_(Must(files::TemporaryDirectory::Make("serin-mariadb"))),
        port_(Must(stack::Port::Reserve(0))) {
    const Arguments settings{"--no-defaults", "--datadir=" + File("data"),
                             "--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"};
    Check(RunProgram(With(
        {"mariadb-install-db"}, settings,
        {"--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve"})));
    server_.emplace(
        With({"/usr/sbin/mariadbd"}, settings,
             {"--user=root", "--socket=" + File("socket"), "--bind-address=127.0.0.1",
              "--port=" + std::to_string(port_.number()), "--character-set-server=utf8mb4",
              "--default-time-zone=+08:00", "--skip-name-resolve"}));
    server_->WaitForOutput("ready for connections");
    Run("CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'p@ss'; GRANT SELECT ON *.* TO "
        "reader@'127.0.0.1'");
  }

  std::string address() const { return port_.address(); }

  // As root.
  void Run(const std::string& sql) const {
    Check(RunProgram({"mariadb", "--no-defaults", "--user=root", "--socket=" + File("socket"),
                      "--default-character-set=utf8mb4"},
                     {.input = sql}));
  }

 private:
  static Arguments With(Arguments program, const Arguments& settings, const Arguments& more) {
    program.insert(program.end(), settings.begin(), settings.end());
    program.insert(program.end(), more.begin(), more.end());
    return program;
  }

  static void Check(const Outcome& outcome) {
    if (outcome.exit_code != 0) throw std::runtime_error(outcome.out + outcome.err);
  }

  std::string File(const char* name) const { return directory_.path() / name; }

  files::TemporaryDirectory directory_;
  stack::Port port_;
  std::optional<Program> server_;
};

}  // namespace serin::test
