#include "client/migrate/mysql.h"

#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "boost/url/parse.hpp"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::cli {
namespace {

void ApplyTls(const MySqlTls& tls, MYSQL* connection) {
  using Mode = MySqlTls::Mode;
  const auto offers = static_cast<my_bool>(tls.mode != Mode::kDisabled);
  const auto verifies_name = static_cast<my_bool>(tls.mode == Mode::kVerifyIdentity);
  // Despite its name, this alone falls back to clear text.
  mysql_options(connection, MYSQL_OPT_SSL_ENFORCE, &offers);
  mysql_options(connection, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies_name);
  // This alone has the certificate's issuer checked.
  if (!tls.authority_file.empty())
    mysql_options(connection, MYSQL_OPT_SSL_CA, tls.authority_file.c_str());
  // With a fingerprint, the library leaves a server that has no TLS before it signs in. An empty
  // one is compared with nothing.
  if (tls.mode >= Mode::kRequired) mysql_options(connection, MARIADB_OPT_TLS_PEER_FP, "");
}

}  // namespace

absl::StatusOr<MySqlAddress> MySqlAddress::Parse(absl::string_view url) {
  constexpr int kUsualPort = 3306;
  absl::ConsumePrefix(&url, "jdbc:");
  const auto parsed = boost::urls::parse_uri({url.data(), url.size()});
  if (!parsed || (parsed->scheme() != "mysql" && parsed->scheme() != "mariadb") ||
      parsed->host().empty() || parsed->path().size() < 2) {
    return Error(reasons::kInvalidField,
                 "write a database as mysql://USER@HOST:PORT/DATABASE, with its password in "
                 "MYSQL_PWD or percent-encoded");
  }
  MySqlAddress address{.host = parsed->host_address(),
                       .port = parsed->has_port() ? parsed->port_number() : kUsualPort,
                       .user = parsed->user(),
                       .database = parsed->path().substr(1)};
  if (parsed->has_password()) address.password = parsed->password();
  UrlParameters parameters;
  for (const auto& parameter : parsed->params()) {
    if (parameter.key == "user") address.user = parameter.value;
    if (parameter.key == "password") address.password = parameter.value;
    // The last two stand for the zone of the client's machine, and of the server.
    if ((parameter.key == "serverTimezone" || parameter.key == "connectionTimeZone") &&
        parameter.value != "LOCAL" && parameter.value != "SERVER") {
      address.time_zone = parameter.value;
    }
    parameters.emplace_back(parameter.key, parameter.value);
  }
  ASSIGN_OR_RETURN(address.tls,
                   MySqlTls::FromUrl(std::string(parsed->scheme()), address.host, parameters));
  return address;
}

std::string MySqlRow::Text(absl::string_view column) const {
  const auto found = values_.find(absl::AsciiStrToLower(column));
  return found == values_.end() ? "" : found->second;
}

int64_t MySqlRow::Int(absl::string_view column) const {
  int64_t number = 0;
  return absl::SimpleAtoi(Text(column), &number) ? number : 0;
}

bool MySqlRow::Flag(absl::string_view column) const {
  return Text(column) == "\x01" || Int(column) != 0;
}

google::protobuf::Timestamp MySqlRow::Time(absl::string_view column) const {
  absl::Time time;
  google::protobuf::Timestamp stamp;
  if (absl::ParseTime("%Y-%m-%d %H:%M:%E*S", Text(column), &time, nullptr))
    stamp.set_seconds(absl::ToUnixSeconds(time));
  return stamp;
}

MySql::MySql(std::string title)
    : connection_(mysql_init(nullptr), mysql_close), title_(std::move(title)) {}

absl::StatusOr<MySql> MySql::Open(const MySqlAddress& address) {
  constexpr unsigned kConnectSeconds = 10;
  constexpr unsigned kReadSeconds = 300;
  constexpr unsigned kTcp = MYSQL_PROTOCOL_TCP;
  constexpr unsigned kOff = 0;
  MySql database(absl::StrCat("the database ", Quote(address.database), " at ", address.host, ":",
                              address.port));
  MYSQL* connection = database.connection_.get();
  mysql_options(connection, MYSQL_OPT_CONNECT_TIMEOUT, &kConnectSeconds);
  mysql_options(connection, MYSQL_OPT_READ_TIMEOUT, &kReadSeconds);
  // Otherwise `localhost` would mean a socket, whatever the port.
  mysql_options(connection, MYSQL_OPT_PROTOCOL, &kTcp);
  // Otherwise the server could ask for any of this user's files.
  mysql_options(connection, MYSQL_OPT_LOCAL_INFILE, &kOff);
  mysql_options(connection, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  ApplyTls(address.tls, connection);
  // Given no password, the library takes MYSQL_PWD.
  if (mysql_real_connect(connection, address.host.c_str(), address.user.c_str(),
                         address.password ? address.password->c_str() : nullptr,
                         address.database.c_str(), address.port, nullptr, 0) == nullptr) {
    if (mysql_errno(connection) != CR_SSL_CONNECTION_ERROR) return database.Failure();
    // The library has one error number for a bad certificate and for a server without TLS.
    const bool verifies = address.tls.mode > MySqlTls::Mode::kRequired &&
                          !absl::StrContains(mysql_error(connection), "does not support");
    return absl::UnavailableError(absl::StrCat(
        database.Failure().message(), ". In its URL, ",
        verifies ? "ssl-ca=FILE names an authority to trust, sslMode=REQUIRED takes any "
                   "certificate, and "
                 : "",
        "sslMode=DISABLED sends everything in clear"));
  }
  // In case another version of the library reads the options differently.
  if (address.tls.mode >= MySqlTls::Mode::kRequired && mysql_get_ssl_cipher(connection) == nullptr)
    return absl::UnavailableError(absl::StrCat("cannot read ", database.title_, ": it has no TLS"));
  for (const char* sql :
       {"SET time_zone = '+00:00'", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
        "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY"}) {
    RETURN_IF_ERROR(database.Query(sql).status());
  }
  return database;
}

absl::Status MySql::Failure() const {
  return absl::UnavailableError(
      absl::StrCat("cannot read ", title_, ": ", Shorten(mysql_error(connection_.get()), 400)));
}

std::string MySql::Literal(const std::string& text) const {
  std::string escaped((2 * text.size()) + 1, '\0');
  escaped.resize(
      mysql_real_escape_string(connection_.get(), escaped.data(), text.data(), text.size()));
  return "'" + escaped + "'";
}

absl::StatusOr<std::vector<MySqlRow>> MySql::Query(absl::string_view sql,
                                                   const std::vector<std::string>& texts) const {
  std::string statement;
  for (size_t next = 0; const char c : sql)
    statement += c == '?' ? Literal(texts.at(next++)) : std::string(1, c);
  if (mysql_real_query(connection_.get(), statement.data(), statement.size()) != 0)
    return Failure();
  const std::unique_ptr<MYSQL_RES, void (*)(MYSQL_RES*)> result(
      mysql_store_result(connection_.get()), mysql_free_result);
  if (mysql_errno(connection_.get()) != 0) return Failure();
  std::vector<MySqlRow> rows;
  if (result == nullptr) return rows;
  const MYSQL_FIELD* fields = mysql_fetch_fields(result.get());
  while (char* const* row = mysql_fetch_row(result.get())) {
    const auto* lengths = mysql_fetch_lengths(result.get());
    absl::flat_hash_map<std::string, std::string> values;
    for (unsigned i = 0; i < mysql_num_fields(result.get()); ++i) {
      if (row[i] != nullptr)
        values[absl::AsciiStrToLower(fields[i].name)].assign(row[i], lengths[i]);
    }
    rows.emplace_back(std::move(values));
  }
  return rows;
}

absl::StatusOr<bool> MySql::HasTable(absl::string_view table) const {
  // SHOW TABLES would also leave out one that the user has no right on.
  absl::Status status = Query(absl::StrCat("SELECT 1 FROM `", table, "` LIMIT 0")).status();
  if (status.ok()) return true;
  if (mysql_errno(connection_.get()) == ER_NO_SUCH_TABLE) return false;
  return status;
}

}  // namespace serin::cli
