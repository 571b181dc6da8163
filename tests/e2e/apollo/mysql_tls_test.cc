// What the TLS options of a database's URL do, against a real MariaDB.

#include <map>
#include <memory>

#include "tests/e2e/apollo/apollo_test.h"
#include "tests/e2e/apollo/mariadb.h"

namespace serin::test {
namespace {

class MySqlTlsTest : public ApolloMoveTest {
 protected:
  // It leads to loopback, but is not spelled as a loopback address is.
  static constexpr const char* kOtherHost = "127.1";

  void StartServer(bool with_tls) {
    Out(R"(
      new() { openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
                -subj "/CN=$1" -keyout "$1.key" -out "$1.crt" "${@:2}"; }
      new ca; new stranger
      new server -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE \
        -addext subjectAltName=IP:127.0.0.1)");
    Arguments options{"--general-log", "--log-output=TABLE"};
    if (with_tls) {
      options.push_back("--ssl-cert=" + (scratch() / "server.crt").native());
      options.push_back("--ssl-key=" + (scratch() / "server.key").native());
    }
    server_ = std::make_unique<MariaDb>(options);
    server_->LoadApollo();
  }

  // How the server saw the user sign in: "TLS" or "clear". If they did not, the command's error.
  std::string Connection(const std::string& query, const std::string& host = "127.0.0.1",
                         const std::string& scheme = "jdbc:mysql",
                         const std::string& variables = "") const {
    server_->Run("TRUNCATE mysql.general_log");
    const Outcome outcome =
        Bash(absl::StrCat(variables, " MYSQL_PWD=p@ss serin migrate apollo --dry-run --app base ",
                          "--config-db DEV=DevDB --from-mysql '", scheme, "://reader@", host, ":",
                          server_->port(), "/ApolloPortalDB?", query, "'"));
    const std::string seen = server_->Run(R"sql(
      SELECT DISTINCT if(argument LIKE '%SSL/TLS', 'TLS', 'clear') FROM mysql.general_log
      WHERE command_type = 'Connect' AND argument LIKE 'reader@%')sql");
    EXPECT_EQ(outcome.exit_code == 0, !seen.empty()) << query << " gave " << outcome;
    return seen.empty() ? outcome.err : seen.substr(0, seen.size() - 1);
  }

  std::unique_ptr<MariaDb> server_;
};

TEST_F(MySqlTlsTest, AServerWithoutTlsGetsNoSignInUnlessTheUrlAllowsClearText) {
  StartServer(/*with_tls=*/false);
  for (const char* query :
       {"sslMode=REQUIRED", "sslmode=required", "sslMode=VERIFY_CA", "sslMode=VERIFY_IDENTITY",
        "sslMode=VERIFY_CA&ssl-ca=ca.crt", "sslMode=trust", "sslMode=verify-full", "useSSL=true",
        "useSsl=true&trustServerCertificate=true", "requireSSL=true", "useSSL=true&requireSSL=true",
        "verifyServerCertificate=true&requireSSL=false", "sslMode=REQUIRED&useSSL=false",
        "ssl-ca=ca.crt", "sslMode=PREFERRED&ssl-ca=ca.crt"}) {
    EXPECT_THAT(Connection(query), HasSubstr("SSL is required")) << query;
  }
  EXPECT_THAT(Connection("characterEncoding=utf8", kOtherHost),
              AllOf(HasSubstr("SSL is required"), HasSubstr("URL, sslMode=DISABLED")));

  EXPECT_EQ(Connection("characterEncoding=utf8"), "clear");
  for (const char* query : {"sslMode=DISABLED", "sslMode=disable", "sslMode=PREFERRED",
                            "useSSL=false", "useSSL=true&requireSSL=false"}) {
    EXPECT_EQ(Connection(query, kOtherHost), "clear") << query;
  }
}

TEST_F(MySqlTlsTest, AServerWithTlsIsCheckedAsFarAsTheUrlAsks) {
  StartServer(/*with_tls=*/true);
  EXPECT_EQ(Connection(""), "TLS");
  EXPECT_EQ(Connection("useSSL=false"), "clear");
  for (const char* query :
       {"sslMode=PREFERRED", "sslMode=REQUIRED", "useSSL=true", "useSSL=true&requireSSL=true",
        "sslMode=VERIFY_CA&ssl-ca=ca.crt", "sslMode=verify-ca&serverSslCert=ca.crt",
        "useSSL=true&verifyServerCertificate=true&ssl-ca=ca.crt"}) {
    EXPECT_EQ(Connection(query, kOtherHost), "TLS") << query;
  }

  // The issuer.
  const auto untrusted = HasSubstr("TLS/SSL error");
  for (const char* query : {"sslMode=VERIFY_CA", "sslMode=VERIFY_CA&ssl-ca=stranger.crt",
                            "sslMode=VERIFY_IDENTITY", "verifyServerCertificate=true",
                            "ssl-ca=stranger.crt", "sslMode=REQUIRED&ssl-ca=missing.crt"}) {
    EXPECT_THAT(Connection(query), untrusted) << query;
  }
  EXPECT_THAT(Connection("", kOtherHost), untrusted);
  EXPECT_THAT(Connection("useSsl=true", "127.0.0.1", "jdbc:mariadb"), untrusted);
  EXPECT_EQ(Connection("useSsl=true&trustServerCertificate=true", "127.0.0.1", "jdbc:mariadb"),
            "TLS");
  EXPECT_EQ(Connection("sslMode=VERIFY_CA", "127.0.0.1", "mysql", "SSL_CERT_FILE=ca.crt"), "TLS");

  // The name.
  for (const char* query : {"ssl-ca=ca.crt", "sslMode=VERIFY_IDENTITY&ssl-ca=ca.crt"}) {
    EXPECT_EQ(Connection(query), "TLS") << query;
    EXPECT_THAT(Connection(query, kOtherHost), untrusted) << query;
  }
  EXPECT_EQ(Connection("useSsl=true&disableSslHostnameVerification=true&serverSslCert=ca.crt",
                       kOtherHost, "jdbc:mariadb"),
            "TLS");

  // What cannot be honoured.
  for (const auto& [query, cause] : std::map<std::string, std::string>{
           {"sslMode=VERIFY_CA&trustCertificateKeyStoreUrl=file:trust.jks", "cannot honour"},
           {"useSSL=true&clientCertificateKeyStoreUrl=file:me.jks", "cannot honour"},
           {"trustStore=trust.jks&trustStorePassword=hunter2", "cannot honour"},
           {"a=1&amp;useSSL=true", "cannot honour"},
           {"serverSslCert=classpath:ca.crt", "takes the path of a PEM file"},
           {"sslMode=REQUIRD", "takes DISABLED"},
           {"useSSL=ture", "takes true or false"},
           {"sslMode=REQUIRED&sslMode=DISABLED", "given twice"},
           {"useSSL=false&requireSSL=true", "contradicts"},
           {"useSSL=false&ssl-ca=ca.crt", "turns TLS off"},
           {"sslMode=VERIFY_CA&fallbackToSystemTrustStore=false", "nobody to trust"}}) {
    EXPECT_THAT(Connection(query), AllOf(HasSubstr(cause), Not(HasSubstr("hunter2")))) << query;
  }
}

}  // namespace
}  // namespace serin::test
