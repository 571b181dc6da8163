#include "tests/e2e/production/production_test.h"
#include "tests/support/cluster.h"

namespace serin::test {
namespace {

using testing::HasSubstr;

using SettingsTest = ProductionTest;

TEST_F(SettingsTest, ABadOneStopsStartUpByName) {
  const std::vector<std::pair<stack::Server*, std::string>> mistakes{
      {&portal(), "--tls_cert_file=alone"},
      {&portal(), "--tls_ca_file=/none"},
      {&portal(), "--grpc_max_connections=0"},
      {&portal(), "--http_max_connections=-1"},
      {&portal(), "--max_calls_per_second=0"},
      {&portal(), "--shutdown_delay=1h"},
      {&portal(), "--admin_address=https://admin:9060"},
      {&portal(), "--http_address=nowhere"},
      {&portal(), "--console_dir=/none"},
      {&portal(), "--open_api_key_length=0"},
      {&replica(), "--snapshot_dir=" + WriteFile("file", "")},
      {&admin(), "--mutual_tls"},
      {&admin(), "--database_password_file=/none"},
      {&admin(), "--database_url=postgresql://["},
      {&replica(), "--max_streams=0"},
      {&replica(), "--drain_time=-1s"},
      {&replica(), "--max_requests_per_second=many"},
      {&replica(), "--snapshot_dir=/dev/null/snapshots"},
      {&replica(), "--portal_address=grpc://portal:9070"},
      {&replica(), "--advertise_http_url=config:8080"},
      {&replica(), "--advertise_http_url=http://config:8080\r"},
      {&replica(), "--advertise_grpc_address=config"}};
  for (const auto& [server, flag] : mistakes) {
    EXPECT_THAT(RefusalOf(*server, {flag}), HasSubstr(flag.substr(2, flag.find('=') - 2))) << flag;
  }
  EXPECT_THAT(RefusalOf(portal(), {}, {{"SERIN_SHUTDOWN_DELAY", "soon"}}),
              HasSubstr("SERIN_SHUTDOWN_DELAY"));
  EXPECT_THAT(RefusalOf(admin(), {"--database_password_file=" + WriteFile("password", "another")}),
              HasSubstr("has a password too"));
}

TEST_F(SettingsTest, FilesAndVariablesMayBeAsWindowsSavesThem) {
  const std::filesystem::path snapshots = scratch() / "snapshots";
  const std::string credential =
      Must(files::ReadFile(stack().directory().path() / "secrets/portal-credential"));
  Cluster database("postgres-with-roles");
  database.Create();
  database.CreateSerinsDatabase();
  const auto as_saved = [&](const std::string& name, absl::string_view secret) {
    return WriteFile(name, absl::StrCat("\uFEFF", absl::StripAsciiWhitespace(secret), "\r\n"));
  };

  RestartWith(portal(), {"--admin_credential_file=" + as_saved("credential", credential)});
  EXPECT_THAT(Out("serin app list"), HasSubstr("shop"));

  std::erase_if(replica().command().arguments,
                [](const std::string& flag) { return flag.starts_with("--snapshot_dir"); });
  replica().command().environment["SERIN_SNAPSHOT_DIR"] = snapshots.string() + "\r";
  RestartWith(replica(), {});
  EXPECT_TRUE(files::Exists(snapshots));

  RestartWith(admin(),
              {"--database_url=postgresql://serin@" + database.server().address() + "/serin",
               "--database_password_file=" + as_saved("password", Cluster::kPassword)});
  EXPECT_THAT(RefusalOf(portal(), {"--admin_credential_file=" + scratch().string()}),
              HasSubstr("Is a directory"));
}

TEST_F(SettingsTest, ServicesRefuseASchemaNewerThanTheyKnow) {
  Release({{"timeout", "30"}});
  const Values served = Served();

  Database().Run("INSERT INTO schema_migrations (version, oldest_replica) VALUES (1000, 1000)");

  EXPECT_TRUE(Eventually([&] { return admin().ExitCode() == 1; }));
  EXPECT_THAT(LogOf(admin()), HasSubstr("schema is version 1000, newer"));
  // One that has something goes on serving it.
  WaitForLog(replica(), "cannot follow the database: the database's schema is version 1000");
  EXPECT_EQ(Must(ServedBy(replica(), 0)), served);
  replica().Stop();
  EXPECT_THAT(RefusalOf(replica(), {}), HasSubstr("run a newer Serin"));
}

TEST_F(SettingsTest, BashCompletesCommandsAndOptions) {
  const auto completions = [&](const std::string& words) {
    return Out("source " + SourceFile("deploy/completions/serin.bash") + "; COMP_WORDS=(serin " +
               words +
               R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _serin serin; echo "${COMPREPLY[*]}")");
  };

  EXPECT_EQ(completions("roll"), "rollback rollout\n");
  EXPECT_EQ(completions("--context app branch pro"), "promote\n");
  EXPECT_EQ(completions("branch rules shop/dev@gray --per"), "--percent\n");
  EXPECT_EQ(completions("--context ''"), "\n");
}

}  // namespace
}  // namespace serin::test
