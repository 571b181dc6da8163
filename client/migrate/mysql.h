#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "google/protobuf/timestamp.pb.h"

#include "client/migrate/mysql_tls.h"

struct st_mysql;  // NOLINT(readability-identifier-naming): libmariadb's name.

namespace serin::cli {

struct MySqlAddress {
  // [jdbc:]mysql://USER[:PASSWORD]@HOST[:PORT]/DATABASE[?OPTIONS]. Errors do not quote it.
  static absl::StatusOr<MySqlAddress> Parse(absl::string_view url);

  std::string host;
  int port = 0;
  std::string user;
  // Without one, MYSQL_PWD.
  std::optional<std::string> password;
  std::string database;
  MySqlTls tls;
  // The zone in which a JDBC client writes times that have none. Empty if the URL does not say.
  std::string time_zone;
};

// A column that is NULL, or that an older version of its table lacks, reads as empty, zero or
// false.
class MySqlRow {
 public:
  explicit MySqlRow(absl::flat_hash_map<std::string, std::string> values)
      : values_(std::move(values)) {}

  std::string Text(absl::string_view column) const;
  int64_t Int(absl::string_view column) const;
  // Of a bit or a number.
  bool Flag(absl::string_view column) const;
  google::protobuf::Timestamp Time(absl::string_view column) const;

 private:
  // By the columns' names in lower case.
  absl::flat_hash_map<std::string, std::string> values_;
};

// One read-only snapshot of a database.
class MySql {
 public:
  static absl::StatusOr<MySql> Open(const MySqlAddress& address);

  // Each `?` stands for one of `texts`. UNAVAILABLE if the server refuses it.
  absl::StatusOr<std::vector<MySqlRow>> Query(absl::string_view sql,
                                              const std::vector<std::string>& texts = {}) const;

  // An error, and not false, if the user may not read it.
  absl::StatusOr<bool> HasTable(absl::string_view table) const;

  // For people: "the database X at HOST:PORT".
  const std::string& title() const { return title_; }

 private:
  explicit MySql(std::string title);

  absl::Status Failure() const;
  std::string Literal(const std::string& text) const;

  std::unique_ptr<st_mysql, void (*)(st_mysql*)> connection_;
  std::string title_;
};

}  // namespace serin::cli
