#include "tests/support/sql.h"

#include <libpq-fe.h>

#include <stdexcept>

#include "absl/strings/str_cat.h"

#include "tests/support/waiting.h"

namespace serin::test {

Sql::Sql(const std::string& url) : connection_(PQconnectdb(url.c_str()), PQfinish) {
  if (PQstatus(connection_.get()) != CONNECTION_OK) {
    throw std::runtime_error(PQerrorMessage(connection_.get()));
  }
  Run(absl::StrCat("SET client_encoding = 'UTF8'; SET client_min_messages = warning; ",
                   "SET statement_timeout = ", absl::ToInt64Milliseconds(kPatience)));
}

Sql::Rows Sql::Run(const std::string& statements) {
  const std::unique_ptr<PGresult, void (*)(PGresult*)> result(
      PQexec(connection_.get(), statements.c_str()), PQclear);
  const ExecStatusType status = PQresultStatus(result.get());
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
    throw std::runtime_error(absl::StrCat(statements, ": ", PQerrorMessage(connection_.get())));
  }
  Rows rows(PQntuples(result.get()));
  for (int row = 0; row < PQntuples(result.get()); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column) {
      rows[row].emplace_back(PQgetvalue(result.get(), row, column));
    }
  }
  return rows;
}

std::string Sql::Value(const std::string& query) {
  const Rows rows = Run(query);
  if (rows.size() != 1 || rows[0].size() != 1) {
    throw std::runtime_error(query + ": did not return exactly one value");
  }
  return rows[0][0];
}

}  // namespace serin::test
