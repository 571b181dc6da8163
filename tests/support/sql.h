#pragma once

#include <memory>
#include <string>
#include <vector>

struct pg_conn;

namespace serin::test {

// One connection to PostgreSQL, so a transaction that Run("BEGIN") opens stays open until it is
// ended or this object is. An error ends the test as a failure.
class Sql {
 public:
  using Rows = std::vector<std::vector<std::string>>;

  explicit Sql(const std::string& url);

  // Returns the last statement's rows, with NULL as empty text.
  Rows Run(const std::string& statements);
  // The only value that `query` returns.
  std::string Value(const std::string& query);

 private:
  std::unique_ptr<pg_conn, void (*)(pg_conn*)> connection_;
};

}  // namespace serin::test
