#include <fstream>

#include "absl/strings/ascii.h"

#include "common/base/crypto.h"
#include "common/net/rpc/internal_headers.h"
#include "serin/internal/v1/config.pb.h"
#include "serin/internal/v1/registry.pb.h"
#include "tests/e2e/production/production_test.h"

namespace serin::test {
namespace {

using testing::HasSubstr;

// Uses what a replica of dev was started with.
class IsolationTest : public ProductionTest {
 protected:
  static std::string FileOf(stack::Server& server, const std::string& flag) {
    std::string path;
    for (const std::string& argument : server.command().arguments) {
      if (argument.starts_with("--" + flag + "=")) path = argument.substr(flag.size() + 3);
    }
    return path;
  }

  static std::string TextOf(const std::string& path) {
    return std::string(absl::StripAsciiWhitespace(Must(files::ReadFile(path))));
  }

  Sql AsDev() const { return Sql(replica().command().environment.at("SERIN_DATABASE_URL")); }

  // Of a report of clients, and of one of instances.
  std::vector<absl::Status> Report(const std::string& credential,
                                   const std::string& environment) const {
    const rpc::Channel channel(admin().address(), {{rpc::kServiceCredentialHeader, credential}});
    const std::string common = "environment: '" + environment + "' sequence: 1 ";
    const std::string id = "'" + crypto::RandomHex(16) + "'";
    return {
        channel
            .Call<internal::v1::ReportClientsResponse>(Proto<internal::v1::ReportClientsRequest>(
                common + "leaving: true replica { id: " + id + " }"))
            .status(),
        channel
            .Call<internal::v1::ReportInstancesResponse>(
                Proto<internal::v1::ReportInstancesRequest>(common + "replica_id: " + id))
            .status()};
  }
};

TEST_F(IsolationTest, ItsRoleReadsItsOwnEnvironmentAndNothingElse) {
  Out(R"(
      for env in dev prod; do
        serin set shop/$env where=in-$env; serin publish shop/$env; serin key create shop/$env
      done)");
  Sql dev = AsDev();
  Sql owner = Database();
  owner.Run(
      "INSERT INTO restore_differences (environment_id, entry_group, key, revision, name) "
      "SELECT id, 'paused', '', 0, '' FROM environments; "
      "INSERT INTO restore_reports SELECT id, '', 0, 0 FROM environments");

  const std::string own = "environment_id = (SELECT id FROM environments WHERE name = 'dev')";
  const Values rows_of_dev{
      {"environments", "name = 'dev'"},
      {"revision_counters", own},
      {"change_log", own},
      {"access_keys", own},
      {"config_values", own},
      {"clusters", own},
      {"epochs", own},
      {"restore_differences", own},
      {"restore_reports", own},
      {"namespaces", "cluster_id IN (SELECT id FROM clusters WHERE " + own + ")"},
      {"releases",
       "namespace_id IN (SELECT n.id FROM namespaces n JOIN clusters c ON c.id = cluster_id "
       "WHERE " +
           own + ")"},
      {"schema_migrations", "true"}};
  for (const auto& row : owner.Run("SELECT relname FROM pg_class WHERE relkind IN ('r', 'v') AND "
                                   "relnamespace = 'public'::regnamespace")) {
    const std::string count = "SELECT count(*) FROM " + row.at(0);
    SCOPED_TRACE(count);
    const auto denied = testing::ThrowsMessage<std::runtime_error>(HasSubstr("permission denied"));
    if (const auto rows = rows_of_dev.find(row.at(0)); rows != rows_of_dev.end()) {
      EXPECT_EQ(dev.Value(count), owner.Value(count + " WHERE " + rows->second));
      EXPECT_THAT([&] { dev.Run("DELETE FROM " + row.at(0)); }, denied);
    } else {
      EXPECT_THAT([&] { dev.Run(count); }, denied);
    }
  }
  EXPECT_EQ(dev.Value("SELECT convert_from(value, 'UTF8') FROM config_values"), "in-dev");
}

TEST_F(IsolationTest, ItsQueriesStayOnTheirIndexes) {
  Release({{"timeout", "30"}});
  Sql owner = Database();
  owner.Run(R"sql(
      INSERT INTO config_values (namespace_id, key, value, base_release, environment_id)
      SELECT namespace_id, key, value, 0, environment_id FROM config_values, generate_series(1, 20000);
      INSERT INTO clusters (app_id, environment_id, name, name_key, description)
      SELECT app_id, environment_id, n, n, '' FROM clusters, generate_series(1, 2000) n;
      INSERT INTO namespaces (cluster_id, definition_id)
      SELECT c.id, d.id FROM clusters c, namespace_definitions d WHERE c.name <> 'default';
      INSERT INTO releases (namespace_id, number, kind, message, author, source, value_ids, undo_to,
                            withdrawn_value_ids)
      SELECT id, 1, 'publish', '', '', '', '{}', 0, '{}' FROM namespaces WHERE current_release = 0;
      ANALYZE)sql");
  // A backend's counts are in once it has gone.
  const auto rows_read = [&] {
    for (stack::Server* server : {&replica(0), &replica(1), &prod_replica(), &admin()})
      server->Stop();
    WaitUntil("they have left", [&] {
      return owner.Value(
                 "SELECT count(*) FROM pg_stat_activity WHERE application_name ^@ 'serin'") == "0";
    });
    return std::stoll(Database().Value(R"sql(
        SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_user_tables
        WHERE relname IN ('config_values', 'clusters', 'namespaces', 'releases'))sql"));
  };
  owner = Database();
  const int64_t before = rows_read();

  Start(replica());

  EXPECT_EQ(Must(ServedBy(replica(), 0)), (Values{{"timeout", "30"}}));
  EXPECT_THAT(rows_read() - before, testing::AllOf(testing::Gt(0), testing::Lt(100)));
}

TEST_F(IsolationTest, ItsCredentialReportsForItsOwnEnvironmentOnly) {
  const std::string credential = TextOf(FileOf(replica(), "admin_credential_file"));
  const auto refused = testing::Each(FailsWith(reasons::kServiceCredential));

  EXPECT_THAT(Report(credential, "DEV"), testing::Each(absl::OkStatus()));
  EXPECT_THAT(Report(credential, "prod"), refused);
  EXPECT_THAT(Report(absl::StrReplaceAll(credential, {{":dev:", ":prod:"}}), "prod"), refused);
}

TEST_F(IsolationTest, ACredentialIsChangedWithNoOutage) {
  const std::string file = FileOf(admin(), "config_credential_file");
  const std::string old = TextOf(FileOf(replica(), "admin_credential_file"));
  const std::string master = crypto::RandomHex(32);
  const auto accepted = testing::Each(absl::OkStatus());

  std::ofstream(file, std::ios::app) << master << "\r\n";
  RestartWith(admin(), {});
  Out("serin replica-secrets dev new --from " + stack().directory().path().string() + "/secrets");
  const std::string renewed = TextOf(scratch() / "new/credential");
  EXPECT_THAT(Report(old, "dev"), accepted);
  EXPECT_THAT(Report(renewed, "dev"), accepted);

  Must(files::WritePrivateFile(file, master));
  RestartWith(admin(), {});
  EXPECT_THAT(Report(old, "dev"), testing::Each(FailsWith(reasons::kServiceCredential)));
  EXPECT_THAT(Report(renewed, "dev"), accepted);
}

TEST_F(IsolationTest, ItsKeysOpenNothingOfAnotherEnvironmentEvenUnderThatOnesName) {
  Out("serin key create shop/prod; echo hunter2 | serin secret set shop/prod password; "
      "serin publish shop/prod");
  const std::string own = FileOf(replica(), "secret_key_file");
  prod_replica().Stop();

  EXPECT_THAT(RefusalOf(prod_replica(), {"--secret_key_file=" + own}), HasSubstr("it is for dev"));
  EXPECT_THAT(RefusalOf(admin(), {"--secret_key_file=" + own}), HasSubstr("a config replica's"));

  prod_replica().command().arguments.push_back(
      "--secret_key_file=" +
      WriteFile("renamed", absl::StrReplaceAll(TextOf(own), {{"/dev ", "/prod "}})));
  Must(prod_replica().Launch());
  WaitForLog(prod_replica(), "an encrypted value is damaged");
}

TEST_F(IsolationTest, AnAccessKeyWaitsForAReplicaThatCouldNotReadIt) {
  RestartWith(replica(), {"--secret_key_file=" + WriteFile("other", crypto::RandomHex(32))});
  WaitUntil("it has reported", [&] {
    return !Database().Run("SELECT FROM config_replicas WHERE key_ids[1] NOT LIKE '%/%'").empty();
  });

  EXPECT_THAT(Refusal("serin key create shop/dev"), HasSubstr("a config replica of dev"));
  Out("serin key create shop/prod");
}

TEST_F(IsolationTest, AnEnvironmentIsAddedWithOneCommandAndItsScript) {
  // The longest name, with capitals and punctuation.
  const std::string name = "Load.Test-" + std::string(54, 'x');
  const std::string role = Json("serin replica-secrets " + name + " new --json --from " +
                                stack().directory().path().string() + "/secrets")
                               .at("role");
  Out(PostgresProgram("psql") +
      " -X --set ON_ERROR_STOP=1 --file new/role.sql $SERIN_DATABASE_URL");
  Out("serin env create " + name + " --config-address " + prod_replica().address());
  const std::string target = "shop/" + name;
  Out("serin key create " + target + " > key; echo hunter2 | serin secret set " + target +
      " password; serin publish " + target);

  const std::string folder = scratch() / "new";
  RestartWith(prod_replica(),
              {"--environment=" + name, "--secret_key_file=" + folder + "/secret-keys",
               "--admin_credential_file=" + folder + "/credential",
               "--database_password_file=" + folder + "/database-password",
               "--database_url=postgresql://" + role + "@" + postgres().address() + "/serin"});

  EXPECT_EQ(Out("serin run " + target + " --access-key $(<key) -- printenv password"), "hunter2\n");
}

TEST_F(IsolationTest, HandingOutNeverOverwritesTheAdminServicesKeys) {
  const std::string secrets = stack().directory().path() / "secrets";
  const std::string before = TextOf(secrets + "/secret-keys");

  EXPECT_THAT(Refusal("serin replica-secrets dev " + secrets + " --from " + secrets),
              HasSubstr("choose another directory"));
  EXPECT_THAT(Refusal("serin replica-secrets prod new --from " + secrets + "/config-dev"),
              HasSubstr("a config replica's"));

  EXPECT_EQ(TextOf(secrets + "/secret-keys"), before);
}

}  // namespace
}  // namespace serin::test
