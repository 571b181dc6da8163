#include "absl/strings/str_replace.h"

#include "serin/sdk/client.h"
#include "serin/sdk/registry.h"
#include "tests/e2e/production/production_test.h"
#include "tests/support/cluster.h"

namespace serin::test {
namespace {

using testing::HasSubstr;

// Every service is restarted with a certificate from the authority ca.crt, and mutual TLS.
class TlsTest : public ProductionTest {
 protected:
  void SetUp() override {
    ProductionTest::SetUp();
    Release({{"timeout", "30"}});
    MakeAuthority("ca");
    MakeAuthority("stranger");
    Issue("first", "ca");
    Out("cp first.crt tls.crt; cp first.key tls.key");
  }

  void MakeAuthority(const std::string& name) const {
    Out(
        absl::StrReplaceAll("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                            "-subj /CN=@ -keyout @.key -out @.crt",
                            {{"@", name}}));
  }

  void Issue(const std::string& name, const std::string& authority,
             const std::string& names = "IP:127.0.0.1") const {
    Out(absl::StrReplaceAll(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=@ -keyout "
        "@.key -out @.crt -days 2 "
        "-CA %.crt -CAkey %.key -addext basicConstraints=CA:FALSE -addext subjectAltName=" +
            names,
        {{"@", name}, {"%", authority}}));
  }

  std::string File(const std::string& name) const { return scratch() / name; }

  void Secure(stack::Server& server, Arguments flags = {}, const std::string& pair = "tls") const {
    server.Stop();
    flags.insert(flags.begin(),
                 {"--tls_cert_file=" + File(pair + ".crt"), "--tls_key_file=" + File(pair + ".key"),
                  "--tls_ca_file=" + File("ca.crt")});
    Arguments& arguments = server.command().arguments;
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    Must(server.Launch());
  }

  Outcome Curl(const stack::Server& server, const std::string& path,
               const std::string& options = "") const {
    return Bash("curl -fsS --cacert ca.crt " + options + " 'https://" + server.http_address() +
                path + "'");
  }

  void AwaitReady(const stack::Server& server) const {
    WaitUntil(server.name() + " is ready", [&] { return Curl(server, "/readyz").exit_code == 0; });
  }

  void SecureAll() const {
    const std::string to_admin = "--admin_address=grpcs://" + admin().address();
    Secure(admin(), {"--mutual_tls", "--environments=dev=grpcs://" + replica().address()});
    Secure(portal(), {to_admin});
    Secure(replica(),
           {to_admin, "--portal_address=grpcs://" + portal().address(), "--advertise_http_url="});
    for (const stack::Server* server : {&admin(), &portal(), &replica()}) AwaitReady(*server);
  }

  std::string OverTls(const std::string& script) const {
    return "export SERIN_TLS_CA_FILE=ca.crt SERIN_PORTAL=grpcs://" + portal().address() + "\n" +
           script;
  }

  absl::Status CallAdminWith(const std::string& pair) const {
    dial::Tls tls{File("ca.crt")};
    if (!pair.empty())
      tls = {.watched = {File("ca.crt"), File(pair + ".crt"), File(pair + ".key")}};
    return rpc::Channel("grpcs://" + admin().address(), {}, tls)
        .Call<v1::Caller>(v1::GetCallerRequest())
        .status();
  }

  std::string SubjectAt(const std::string& address) const {
    return Bash("openssl s_client -alpn h2,http/1.1 -connect " + address + " | grep -a ^subject")
        .out;
  }
};

TEST_F(TlsTest, AChangeGoesFromTheCommandLineToClientsOverTls) {
  SecureAll();
  const sdk::Options options{.app = app(),
                             .addresses = {"grpcs://" + replica().address()},
                             .tls_ca_file = File("ca.crt"),
                             .cache = false};
  const sdk::Client client(options);
  const sdk::Registration held = sdk::Registry(options).Register({app()}, {.port = 80});
  Program watch({"bash", "-c", OverTls(ForThisApp("exec serin watch shop/dev"))}, AsUser());
  watch.WaitForOutput("30");

  Out(OverTls("serin set shop/dev timeout=seven; serin publish shop/dev --wait"));

  EXPECT_TRUE(Eventually([&] { return client.GetString("timeout") == "seven"; }));
  watch.WaitForOutput("seven");
  EXPECT_THAT(Curl(replica(), "/configs/" + app() + "/default/application").out,
              HasSubstr("seven"));
  EXPECT_THAT(Curl(replica(), "/services/config").out, HasSubstr("://"));
  EXPECT_THAT(Curl(portal(), "/serin.v1.AppService/ListApps",
                   "--json {} -H \"authorization: Bearer $SERIN_TOKEN\"")
                  .out,
              HasSubstr(app()));
  // An operator's change through Nacos's API goes on to the portal.
  EXPECT_EQ(Curl(replica(),
                 "/nacos/v1/ns/instance?ip=127.0.0.1&port=80&weight=3&serviceName=" + app() +
                     "&accessToken=" + stack().token(),
                 "-X PUT")
                .out,
            "ok");
  // The other replica advertises an address without TLS.
  EXPECT_THAT(client.connection().replicas, testing::ElementsAre(options.addresses[0]));
}

TEST_F(TlsTest, ALongPollIsHeldAnsweredAndForgottenWhenItsClientLeaves) {
  SecureAll();
  Out(OverTls("serin set shop/dev timeout=10; serin publish shop/dev"));
  const auto polls_are = [&](int count) {
    return Eventually(
        [&] { return nlohmann::json::parse(Curl(replica(), "/status").out).at("polls") == count; });
  };
  const Arguments poll{"curl", "-sS", "--cacert", "ca.crt",
                       absl::StrCat("https://", replica().http_address(),
                                    "/notifications?cluster=default&appId=", app(),
                                    "&notificationId=", LatestRevision())};
  {
    const Program leaver(poll, AsUser());
    ASSERT_TRUE(polls_are(1));
  }
  ASSERT_TRUE(polls_are(0));

  Program stayer(poll, AsUser());
  ASSERT_TRUE(polls_are(1));
  Out(OverTls("serin set shop/dev timeout=5; serin publish shop/dev"));
  EXPECT_THAT(stayer.Wait().out, HasSubstr(absl::StrCat("\"notificationId\":", LatestRevision())));
}

TEST_F(TlsTest, NothingIsAnsweredInTheClearOrBelievedFromAStranger) {
  SecureAll();

  for (const stack::Server* server : {&admin(), &portal(), &replica()})
    EXPECT_EQ(HttpGet(*server, "/healthz").status, 0);
  EXPECT_THAT(Refusal("serin app list"), HasSubstr("grpcs://"));
  EXPECT_THAT(Refusal(OverTls("SERIN_TLS_CA_FILE=stranger.crt serin app list")),
              HasSubstr("cannot reach the portal"));
  EXPECT_THAT(Refusal(OverTls("SERIN_TLS_CA_FILE=ca.key serin app list")),
              HasSubstr("SERIN_TLS_CA_FILE: \"ca.key\" has no certificate"));
  EXPECT_THROW(sdk::Client({.app = app(),
                            .addresses = {"grpcs://" + replica().address()},
                            .tls_ca_file = File("none")}),
               std::invalid_argument);
}

TEST_F(TlsTest, TheAdminServiceAnswersOnlyCertificatesFromItsAuthority) {
  SecureAll();
  Issue("forged", "stranger");

  EXPECT_THAT(CallAdminWith("first"), FailsWith(reasons::kServiceCredential));
  EXPECT_TRUE(absl::IsUnavailable(CallAdminWith("forged")));
  EXPECT_TRUE(absl::IsUnavailable(CallAdminWith("")));
}

TEST_F(TlsTest, AnAuthorityIsDroppedEvenWhileTheCertificateIsUnusable) {
  Issue("foreign", "stranger");
  Out("cat ca.crt stranger.crt > trusted.crt");
  Secure(admin(), {"--mutual_tls", "--tls_ca_file=" + File("trusted.crt")});
  AwaitReady(admin());
  ASSERT_THAT(CallAdminWith("foreign"), FailsWith(reasons::kServiceCredential));

  Out("cp foreign.crt tls.crt; cp ca.crt trusted.crt");
  WaitForLog(admin(), "reloaded the TLS authorities");

  EXPECT_TRUE(absl::IsUnavailable(CallAdminWith("foreign")));
  EXPECT_THAT(CallAdminWith("first"), FailsWith(reasons::kServiceCredential));
}

TEST_F(TlsTest, TheAdminServiceRenewsWhileItWaitsForPostgreSql) {
  Issue("second", "ca");
  postgres().Stop();
  Secure(admin());
  WaitUntil("it is live", [&] { return Curl(admin(), "/healthz").exit_code == 0; });

  Out("cp second.crt tls.crt; cp second.key tls.key");

  WaitForLog(admin(), "reloaded the TLS certificate");
  EXPECT_THAT(SubjectAt(admin().http_address()), HasSubstr("second"));
}

TEST_F(TlsTest, TheAdminServicesNameIsChecked) {
  Issue("named", "ca", "DNS:admin.test");
  Secure(admin(), {}, "named");
  Secure(portal(), {"--admin_address=grpcs://" + admin().address()});
  WaitForLog(portal(), "Hostname Verification Check failed");

  Secure(portal(), {"--admin_tls_name=admin.test"});
  AwaitReady(portal());
}

TEST_F(TlsTest, ARenewedCertificateIsTakenUpOnceItsKeyIsThereToo) {
  SecureAll();
  Issue("second", "ca");
  const std::vector<std::string> listeners{portal().address(), portal().http_address(),
                                           replica().address(), replica().http_address(),
                                           admin().http_address()};

  Out("cp second.crt tls.crt");
  for (const stack::Server* server : {&admin(), &portal(), &replica()})
    WaitForLog(*server, "keeping the TLS certificate in use: --tls_key_file");
  for (const std::string& address : listeners)
    EXPECT_THAT(SubjectAt(address), HasSubstr("first")) << address;

  Out("cp second.key tls.key");
  for (const stack::Server* server : {&admin(), &portal(), &replica()})
    WaitForLog(*server, "reloaded the TLS certificate");
  for (const std::string& address : listeners)
    EXPECT_THAT(SubjectAt(address), HasSubstr("second")) << address;
  EXPECT_THAT(Curl(portal(), "/metrics").out,
              HasSubstr("\nserin_tls_certificate_expiry_timestamp_seconds "));
}

TEST_F(TlsTest, FilesThatARenewalHasEmptiedChangeNothing) {
  SecureAll();
  Out("cp ca.crt admins-ca.crt");

  for (const auto& [file, complaint] : {std::pair{"tls.key", "certificate in use: --tls_key_file"},
                                        {"tls.crt", "certificate in use: --tls_cert_file"},
                                        {"ca.crt", "authorities in use: --tls_ca_file"}}) {
    WriteFile(file, "");
    for (const stack::Server* server : {&admin(), &portal(), &replica()})
      WaitForLog(*server, absl::StrCat("keeping the TLS ", complaint));
  }
  // So that the portal has to shake hands again.
  Secure(admin(), {"--tls_ca_file=" + File("admins-ca.crt")}, "first");

  EXPECT_TRUE(Eventually([&] {
    return Attempt(OverTls("SERIN_TLS_CA_FILE=admins-ca.crt serin app list")).exit_code == 0;
  }));
  EXPECT_EQ(replica().ExitCode(), std::nullopt);
}

TEST_F(TlsTest, AClientWhoseAuthoritiesWereEmptiedDoesNotTrustTheSystems) {
  SecureAll();
  // gRPC reads this once, when a channel first has no authorities of its own.
  setenv("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", File("ca.crt").c_str(), /*replace=*/1);
  const auto call_trusting = [&](const std::string& file) {
    return rpc::Channel("grpcs://" + portal().address(), {}, {.ca_file = file})
        .Call<v1::Caller>(v1::GetCallerRequest())
        .status();
  };

  EXPECT_TRUE(absl::IsUnauthenticated(call_trusting("")));
  EXPECT_TRUE(absl::IsUnavailable(call_trusting(WriteFile("empty.crt", ""))));
  EXPECT_TRUE(absl::IsUnavailable(call_trusting(File("missing.crt"))));
}

TEST_F(TlsTest, ServicesAndClientsFollowAChangeOfAuthorityWithoutARestart) {
  SecureAll();
  Issue("second", "stranger");
  const sdk::Client client({.app = app(),
                            .addresses = {"grpcs://" + replica().address()},
                            .tls_ca_file = File("ca.crt"),
                            .cache = false});
  Program watch({"bash", "-c", OverTls(ForThisApp("exec serin watch shop/dev"))}, AsUser());
  watch.WaitForOutput("30");

  Out("cp stranger.crt ca.crt; cp second.crt tls.crt; cp second.key tls.key");
  // So that the portal and the clients have to shake hands again.
  for (stack::Server* server : {&admin(), &replica()}) {
    server->Stop();
    Must(server->Launch());
  }

  ASSERT_TRUE(Eventually([&] { return Attempt(OverTls("serin app list")).exit_code == 0; }));
  Out(OverTls("serin set shop/dev timeout=seven; serin publish shop/dev"));
  EXPECT_TRUE(Eventually([&] { return client.GetString("timeout") == "seven"; }));
  watch.WaitForOutput("seven");
}

TEST_F(TlsTest, PostgreSqlsCertificateIsVerified) {
  Cluster database("postgres-with-tls");
  database.Create();
  database.CreateSerinsDatabase();
  database.Give("server.crt", Must(files::ReadFile(File("first.crt"))));
  database.Give("server.key", Must(files::ReadFile(File("first.key"))));
  database.Give("postgresql.auto.conf", "ssl = on\n");
  database.server().Stop();
  database.Start();
  const std::string url = "--database_url=postgresql://serin@" + database.server().address() +
                          "/serin?sslmode=verify-full&sslrootcert=";

  admin().Stop();
  admin().command().arguments.push_back(
      "--database_password_file=" +
      WriteFile("password", absl::StrCat(Cluster::kPassword, "\r\n")));
  admin().command().arguments.push_back(url + File("stranger.crt"));
  Must(admin().Launch());
  WaitForLog(admin(), "certificate verify failed");

  RestartWith(admin(), {url + File("ca.crt")});
  EXPECT_EQ(Sql(database.url())
                .Value("SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) "
                       "WHERE usename = 'serin'"),
            "t");
}

TEST_F(TlsTest, BadFilesStopStartUpByName) {
  Issue("second", "ca");
  Out("openssl pkey -in first.key -aes256 -passout pass:secret -out locked.key");
  Out("openssl req -new -key first.key -subj /CN=old | openssl x509 -req -key first.key -days -1 "
      "-out expired.crt");
  WriteFile(
      "ca.cnf",
      "[ca]\ndatabase = issued\nserial = serial\npolicy = any\n[any]\ncommonName = supplied\n");
  Out("touch issued; openssl req -new -key first.key -subj /CN=early -out early.csr; "
      "openssl ca -batch -config ca.cnf -name ca -cert ca.crt -keyfile ca.key -md sha256 "
      "-rand_serial -outdir . -startdate 21000101000000Z -enddate 21010101000000Z -notext "
      "-in early.csr -out early.crt");
  Out("(cat ca.crt; head -c 300 stranger.crt) > cut.crt");
  Out("cat first.crt expired.crt > old-chain.crt; cat first.crt early.crt > early-chain.crt");
  const auto refusal = [&](const std::string& certificate, const std::string& key) {
    return RefusalOf(portal(),
                     {"--tls_cert_file=" + File(certificate), "--tls_key_file=" + File(key)});
  };

  EXPECT_THAT(refusal("none", "first.key"), HasSubstr("--tls_cert_file: cannot"));
  EXPECT_THAT(refusal("first.key", "first.key"),
              HasSubstr("--tls_cert_file: not a usable certificate"));
  for (const char* file : {"expired.crt", "old-chain.crt"})
    EXPECT_THAT(refusal(file, "first.key"),
                HasSubstr("--tls_cert_file: it or its chain has expired"));
  for (const char* file : {"early.crt", "early-chain.crt"})
    EXPECT_THAT(refusal(file, "first.key"), HasSubstr("is not valid until 2100-01-01"));
  for (const char* file : {"expired.crt", "early.crt"}) {
    EXPECT_THAT(RefusalOf(portal(), {"--tls_ca_file=" + File(file)}),
                HasSubstr("--tls_ca_file: each of its certificates has expired"));
  }
  EXPECT_THAT(Refusal(OverTls("SERIN_TLS_CA_FILE=cut.crt serin app list")),
              HasSubstr("\"cut.crt\" is cut off"));
  EXPECT_THAT(RefusalOf(portal(), {"--tls_ca_file=" + File("cut.crt")}),
              HasSubstr("--tls_ca_file: not certificates"));
  EXPECT_THAT(refusal("first.crt", "second.key"), HasSubstr("--tls_key_file: not the key"));
  EXPECT_THAT(refusal("first.crt", "locked.key"), HasSubstr("without a passphrase"));
}

}  // namespace
}  // namespace serin::test
