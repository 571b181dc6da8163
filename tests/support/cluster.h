#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/stack/port.h"
#include "client/stack/server.h"
#include "common/base/files.h"

namespace serin::test {

// A PostgreSQL server as an operator would have one, apart from any stack. Its superuser is
// `postgres`. It survives the death of its processes, but not of the machine.
class Cluster {
 public:
  static constexpr const char* kPassword = "for-tests-only";

  // Has no data yet. Each setting is like "ssl=on".
  explicit Cluster(const std::string& name, const std::vector<std::string>& settings = {});

  // Both replace the data, and start the server.
  void Create();
  void BecomeStandbyOf(const Cluster& primary);
  void Start();

  // Puts a file where the server can read it, by the relative path `name`.
  void Give(const std::string& name, const std::string& content) const;
  // Runs deploy/postgres/roles.sql, with kPassword for the owner.
  void CreateSerinsDatabase() const;

  stack::Server& server() { return *server_; }
  int port() const { return port_.number(); }
  std::string url(const std::string& role = "postgres",
                  const std::string& database = "postgres") const;

 private:
  std::filesystem::path data() const { return directory_.path() / "data"; }
  void Replace(const std::vector<std::string>& maker);

  files::TemporaryDirectory directory_;
  stack::Port port_;
  std::optional<stack::Server> server_;
};

}  // namespace serin::test
