// `serin migrate apollo --from-mysql`, from a real MariaDB that holds apollo_rows.sql.

#include "absl/strings/str_split.h"

#include "common/apollo/signature.h"
#include "tests/e2e/apollo/apollo_test.h"
#include "tests/e2e/apollo/mariadb.h"
#include "tests/e2e/core/stored_state.h"
#include "tests/support/manual.h"

namespace serin::test {
namespace {

class FromMySqlTest : public WithOpenApi<PrivateStackTest> {
 protected:
  void SetUp() override {
    PrivateStackTest::SetUp();
    apollo_.LoadApollo();
  }

  // Here `shop` is the app of that very name.
  Outcome Migrate(const std::string& options = "") const {
    return Bash(absl::StrCat(
        "MYSQL_PWD=p@ss serin migrate apollo --from-mysql mysql://reader@", apollo_.address(),
        "/ApolloPortalDB --config-db DEV=DevDB --config-db 'PRO=jdbc:mysql://reader:p%40ss@",
        apollo_.address(), "/ProDB?characterEncoding=utf8' ", options));
  }

  Outcome MustMigrate(const std::string& options = "") const {
    Outcome outcome = Migrate(options);
    if (outcome.exit_code != 0) throw std::runtime_error(::testing::PrintToString(outcome));
    return outcome;
  }

  Operator Shop() const { return In("shop"); }

  // As one of Apollo's clients in dev.
  Values Fetched(const std::string& path) const {
    ServedBy(replica(), LatestRevision()).IgnoreError();  // Waits for it to catch up.
    return nlohmann::json::parse(HttpGet(replica(), "/configs/shop/" + path).body)
        .at("configurations");
  }

  int StatusInProduction(const std::string& secret) const {
    const std::string path = "/configs/shop/default/application";
    const std::string now = absl::StrCat(absl::ToUnixMillis(absl::Now()));
    return AskWithCurl(prod_replica(),
                       {.path = path,
                        .body = "",
                        .method = "GET",
                        .headers = {"Timestamp: " + now, "Authorization: Apollo shop:" +
                                                             apollo::Sign(secret, now, path)}})
        .status;
  }

  CurlAnswer AskWith(const std::string& token, const std::string& method, const std::string& path,
                     const std::string& body = "") const {
    return AskWithCurl(portal(), {.path = "/openapi/v1/envs/" + path,
                                  .body = body,
                                  .method = method,
                                  .headers = {"Authorization: " + token}});
  }

  std::string Grants() const { return Bash("serin grant list | tr -s ' ' | sort").out; }

  void PublishInApollo(int id, const std::string& timeout) const {
    apollo_.Run(absl::StrCat(
        "INSERT INTO DevDB.`Release` (Id, AppId, ClusterName, NamespaceName, Name, Configurations) "
        "VALUES (",
        id, R"(, 'shop', 'default', 'application', 'later', '{"timeout":")", timeout, R"("}'))"));
  }

  // Waits until Apollo's clients of `app` that have no key get `status` in dev.
  void AwaitKeyless(const std::string& app, int status) const {
    ServedBy(replica(), LatestRevision()).IgnoreError();  // Waits for it to catch up.
    WaitUntil(absl::StrCat(app, " gives ", status), [&] {
      return HttpGet(replica(), "/configs/" + app + "/default/T1.mq").status == status;
    });
  }

  void MustSucceed(const std::string& script) const {
    const Outcome outcome = Bash(script);
    if (outcome.exit_code != 0) throw std::runtime_error(::testing::PrintToString(outcome));
  }

  MariaDb apollo_;
};

TEST_F(FromMySqlTest, MainAndGrayClientsGetWhatTheyGotAndDraftsAndHistoryComeApart) {
  EXPECT_THAT(MustMigrate("--dry-run").out,
              AllOf(HasSubstr("release shop/dev: add 6 to its history"),
                    HasSubstr("user ada: grant owner on shop")));
  EXPECT_THAT(Shop().Try<v1::GetAppRequest>("name: 'apps/shop'"), FailsWith(reasons::kNotFound));
  EXPECT_THAT(MustMigrate().err, AllOf(HasSubstr("has \"pool\" more than once"),
                                       HasSubstr("no IP address: \"10.1.0.0/16\"")));

  const Values main{{"pool", "8"}, {"timeout", "30"}, {"legacy", "on"}};
  const Values gray{{"pool", "8"}, {"timeout", "5"}};
  EXPECT_EQ(Fetched("default/application"), main);
  EXPECT_EQ(Fetched("eu/application?ip=10.1.0.1"), main);
  EXPECT_EQ(Fetched("default/application?label=canary"), gray);
  EXPECT_EQ(Fetched("default/application?ip=10.0.0.1"), gray);
  EXPECT_EQ(Fetched("default/db.yml"), (Values{{"content", "host: 😀"}}));
  EXPECT_EQ(Fetched("default/T1.mq"), (Values{{"host", "mq"}, {"queue", "own"}}));
  EXPECT_EQ(HttpGet(replica(), "/configs/shop/default/dropped").status, 404);
  EXPECT_THAT(Bash("serin app list; serin cluster list shop").out,
              AllOf(HasSubstr("店铺"), Not(HasSubstr("gone")), Not(HasSubstr("closed"))));

  EXPECT_EQ(Bash("serin export shop/dev").out,
            "# Basics\npool=8\n# Seconds\ntimeout=99\nlegacy=on\n");
  EXPECT_EQ(Shop().DraftValues("@gray").at("timeout"), "6");
  EXPECT_THAT(Bash("serin history shop/dev | tr -s ' '").out,
              AllOf(HasSubstr("6 2024-03-02T04:00:00Z admin for grace rollback to 4"),
                    HasSubstr("4 2024-03-01T04:00:00Z admin for ada publish good"),
                    HasSubstr("rollback to 1")));

  // The branch's own key stays its own, and a rollback passes over what was abandoned.
  Shop().Release({{"pool", "16"}});
  EXPECT_EQ(Fetched("default/application?label=canary"), gray);
  Shop().Rollback();
  Shop().Rollback();
  EXPECT_EQ(Fetched("default/application"), (Values{{"timeout", "10"}}));
}

TEST_F(FromMySqlTest, AGrayFileStaysWholeAndServesWhatItServed) {
  apollo_.Run(R"sql(
    USE DevDB;
    SET @branch = '20240401120000-00112233445566ff';
    INSERT INTO Cluster (Id, AppId, Name, ParentClusterId) VALUES (20, 'shop', @branch, 1);
    INSERT INTO Namespace (Id, AppId, ClusterName, NamespaceName) VALUES (20, 'shop', @branch, 'db.yml');
    INSERT INTO Item (NamespaceId, `Key`, Value, Type, LineNum) VALUES (20, 'content', 'pool: 2', 0, 1);
    INSERT INTO `Release` (Id, AppId, ClusterName, NamespaceName, Name, Configurations)
    VALUES (20, 'shop', @branch, 'db.yml', 'gray', '{"content":"pool: 2"}');
    INSERT INTO GrayReleaseRule (AppId, ClusterName, NamespaceName, BranchName, Rules, BranchStatus)
    VALUES ('shop', 'default', 'db.yml', @branch, '[{"clientAppId":"shop","clientIpList":["10.0.0.1"]}]', 1);)sql");
  MustMigrate();
  Shop().Release({{"timeout", "5"}}, "dev/default/db.yml");

  EXPECT_EQ(Fetched("default/db.yml?ip=10.0.0.1"), (Values{{"content", "pool: 2"}}));
  EXPECT_THAT(Bash("serin branch list shop/dev/default/db.yml").out,
              ::testing::HasSubstr("whole file"));
}

TEST_F(FromMySqlTest, OldAccessKeysAndTokensWorkAsTheyDidAndGrantsCome) {
  EXPECT_THAT(MustMigrate().err, AllOf(HasSubstr("a user is left out: \"张三\""),
                                       HasSubstr("consumer.ci may create apps in Apollo")));

  WaitUntil("production has it", [&] { return StatusInProduction("live-key") == 200; });
  for (const char* secret : {"disabled-key", "deleted-key", "wrong"})
    EXPECT_EQ(StatusInProduction(secret), 401);

  const std::string ns = "/apps/shop/clusters/default/namespaces/application";
  const std::string body = R"({"releaseTitle":"t","releasedBy":"ada"})";
  EXPECT_EQ(AskWith("token-of-ci", "GET", "DEV" + ns + "/releases/latest").json().at("id"), 3);
  EXPECT_EQ(AskWith("token-of-ci", "PUT", "DEV/releases/3/rollback?operator=apollo").status, 200);
  EXPECT_EQ(Fetched("default/application"), (Values{{"timeout", "10"}}));
  EXPECT_EQ(AskWith("token-of-ci", "POST", "DEV" + ns + "/releases", body).status, 200);
  EXPECT_EQ(AskWith("token-of-ci", "POST", "PRO" + ns + "/releases", body).status, 403);
  for (const char* token : {"expired-token", "deleted-token", "token-of-old"})
    EXPECT_EQ(AskWith(token, "GET", "DEV" + ns).status, 401) << token;
  EXPECT_THAT(As("token-of-ci")
                  .Try<v1::SetPasswordRequest>("name: 'users/consumer.ci' password: 'long enough'"),
              FailsWith(reasons::kPermissionDenied));

  EXPECT_THAT(
      std::vector<std::string>(absl::StrSplit(Grants(), '\n', absl::SkipEmpty())),
      UnorderedElementsAre(HasSubstr("ROLE"), "ada owner shop", "admin administrator *",
                           "apollo administrator *", "consumer.ci editor shop/*/*/application",
                           "consumer.ci releaser shop/dev/*/application",
                           "from-ldap releaser shop/prod/default"));
  EXPECT_TRUE(Must(Call<v1::User, v1::GetUserRequest>("name: 'users/left'")).disabled());
  for (const char* secret : {"a bcrypt hash", "token-of-ci"})
    EXPECT_THAT(TablesHolding(Database(), secret), IsEmpty());
}

TEST_F(FromMySqlTest, ASecondRunBringsOnlyWhatChanged) {
  MustMigrate();
  const int64_t revision = LatestRevision();
  EXPECT_EQ(MustMigrate().out, "There is nothing to change.\n");
  EXPECT_EQ(LatestRevision(), revision);

  // The branch is merged, and people and keys go.
  PublishInApollo(20, "5");
  apollo_.Run(R"sql(
    UPDATE DevDB.Cluster SET IsDeleted = 1 WHERE Id = 5;
    UPDATE DevDB.Item SET Value = '5' WHERE NamespaceId = 1 AND `Key` = 'timeout';
    UPDATE ProDB.AccessKey SET IsDeleted = Secret <> 'disabled-key', IsEnabled = 1;
    UPDATE ApolloPortalDB.ConsumerToken SET IsDeleted = 1 WHERE Token = 'token-of-ci';
    UPDATE ApolloPortalDB.UserRole SET IsDeleted = 1 WHERE UserId = 'ada';
    UPDATE ApolloPortalDB.Users SET Enabled = 0 WHERE Username = 'apollo')sql");
  EXPECT_EQ(MustMigrate().out,
            "Changed 1 user, 1 token, 2 access keys, 1 draft, 1 release, 1 branch, 1 grant.\n");
  EXPECT_EQ(Fetched("default/application?label=canary"), (Values{{"timeout", "5"}}));
  EXPECT_THAT(As("token-of-ci").Try(v1::GetCallerRequest()), FailsWith(reasons::kUnauthenticated));
  EXPECT_THAT(Grants(), Not(HasSubstr("ada")));
  WaitUntil("the keys have changed", [&] {
    return StatusInProduction("live-key") == 401 && StatusInProduction("disabled-key") == 200;
  });

  apollo_.Run("UPDATE DevDB.`Release` SET IsAbandoned = 1 WHERE Id = 20");
  MustMigrate();
  EXPECT_EQ(Fetched("default/application").at("timeout"), "30");
  EXPECT_EQ(Shop().History().front().kind(), v1::Release::KIND_ROLLBACK);
}

TEST_F(FromMySqlTest, AccessThatEndsOnEitherSideStaysEnded) {
  Bash("serin user create from-ldap");
  EXPECT_THAT(MustMigrate().err, HasSubstr("the user from-ldap was made here"));
  Bash("serin user disable ada");
  apollo_.Run(R"sql(USE ApolloPortalDB;
    UPDATE Users SET Email = 'new@example.com' WHERE Username = 'ada';
    UPDATE ServerConfig SET Value = '' WHERE `Key` = 'superAdmin';
    UPDATE App SET IsDeleted = 1 WHERE AppId = 'shop')sql");
  MustMigrate();

  const auto ada = Must(Call<v1::User, v1::GetUserRequest>("name: 'users/ada'"));
  EXPECT_TRUE(ada.disabled());
  EXPECT_EQ(ada.email(), "new@example.com");
  EXPECT_THAT(Grants(), AllOf(Not(HasSubstr("apollo")), Not(HasSubstr("shop"))));
  EXPECT_THAT(Migrate("--json --verify DEV=http://" + portal().http_address()).out,
              HasSubstr("shop/dev/default/db.yml"));
}

TEST_F(FromMySqlTest, OneEnvironmentAtATimeIsSwitchedAndKeepsWhatIsDoneInItAfterwards) {
  MustMigrate("--env DEV");
  EXPECT_THAT(Shop().History("prod"), IsEmpty());
  Shop().Release({{"timeout", "here"}});
  Shop().Abandon();
  Bash(
      "serin grant remove ada --role owner --on shop; serin token revoke apollo-1 --user "
      "consumer.ci");

  EXPECT_THAT(MustMigrate().err, Not(HasSubstr("both here")));
  EXPECT_THAT(Shop().History("prod"), SizeIs(1));
  PublishInApollo(20, "there");
  EXPECT_THAT(
      MustMigrate().err,
      HasSubstr("shop/dev/default/application has been published both here and at the source"));
  EXPECT_EQ(Fetched("default/application?label=canary").at("timeout"), "here");
  EXPECT_THAT(Grants(), Not(HasSubstr("ada")));
  EXPECT_THAT(As("token-of-ci").Try(v1::GetCallerRequest()), FailsWith(reasons::kUnauthenticated));

  MustMigrate("--overwrite --app shop");
  EXPECT_EQ(Fetched("default/application"), (Values{{"timeout", "there"}}));
}

TEST_F(FromMySqlTest, VerifyingComparesWhatBothServeAndChangesNothing) {
  MustMigrate();
  // A second installation stands in for Apollo's config services, since it speaks their protocol.
  TestStack other(1, 2);
  Must(other->Start());
  const std::string at_other =
      absl::StrCat("--portal ", other->portal().address(), " --token ", other->token());
  MustMigrate(at_other);
  const std::string verify =
      absl::StrCat("--verify DEV=http://", other->config(0).http_address(),
                   "/ --verify prod=http://", other->config(2).http_address());
  WaitUntil("both serve the same",
            [&] { return Migrate(verify).out == "Both serve the same. Answers compared: 8.\n"; });

  Shop().Release({{"timeout", "6"}, {"extra", "1"}}, "@gray");
  Shop().Release({{"content", "a: 1"}}, "prod/default/db.yml");
  const auto before = TableVersions(Database()).at("releases");
  const Outcome outcome = Migrate(verify);

  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("shop/dev for label \"canary\": \"timeout\" differs\n"),
                                 HasSubstr("shop/dev for 10.0.0.1: only Serin has \"extra\"\n"),
                                 HasSubstr("shop/prod/default/db.yml: only Serin serves it\n"),
                                 Not(HasSubstr("shop/dev:"))));
  EXPECT_EQ(TableVersions(Database()).at("releases"), before);
}

constexpr const char* kCloseBoth =
    "for env in dev prod; do serin env update $env --require-access-key true; done";

TEST_F(FromMySqlTest, InAClosedEnvironmentAppsWithoutAnEnforcedKeyAreOpenedAsThePlanSays) {
  MustSucceed(kCloseBoth);
  apollo_.Run(R"sql(USE DevDB;
    INSERT INTO AccessKey (AppId, Secret, IsEnabled, Mode, IsDeleted) VALUES
      ('shop', 'observed', 1, 1, 0), ('shop', 'disabled', 0, 0, 0), ('shop', 'deleted', 1, 0, 1);
    CREATE TABLE Instance (AppId varchar(64));
    INSERT INTO Instance VALUES ('SHOP'), ('unregistered'))sql");
  EXPECT_THAT(MustMigrate("--dry-run").out,
              AllOf(HasSubstr("open app shop/dev: let in clients without an access key"),
                    HasSubstr("3 open apps"), Not(HasSubstr("open app shop/prod"))));
  EXPECT_EQ(nlohmann::json::parse(MustMigrate("--dry-run --json").out).at("opened").dump(),
            R"(["base/dev","base/prod","shop/dev"])");
  EXPECT_THAT(MustMigrate().err,
              AllOf(HasSubstr("will be open to anybody: base/dev, base/prod, shop/dev."),
                    HasSubstr("served clients of \"unregistered\", but has no such app")));

  AwaitKeyless("shop", 200);
  AwaitKeyless("base", 200);
  AwaitKeyless("unregistered", 401);
  EXPECT_EQ(Fetched("default/application?label=canary"), (Values{{"pool", "8"}, {"timeout", "5"}}));
  WaitUntil("production has it", [&] { return StatusInProduction("live-key") == 200; });
  EXPECT_EQ(HttpGet(prod_replica(), "/configs/shop/default/application").status, 401);
  EXPECT_EQ(MustMigrate().out, "There is nothing to change.\n");
}

TEST_F(FromMySqlTest, WhatWasClosedHereIsNotOpenedAgain) {
  MustSucceed("serin app create base; serin app close base/dev");
  EXPECT_THAT(MustMigrate().err,
              HasSubstr("base/dev needs no access key at the source, but was closed here"));
  AwaitKeyless("base", 401);
  AwaitKeyless("shop", 200);

  MustSucceed(kCloseBoth);
  EXPECT_EQ(MustMigrate("--overwrite").out, "There is nothing to change.\n");
  AwaitKeyless("shop", 401);

  // Nor when a key comes and goes at the source.
  apollo_.Run("INSERT INTO DevDB.AccessKey (AppId, Secret, IsEnabled) VALUES ('base', 'brief', 1)");
  MustMigrate();
  apollo_.Run("UPDATE DevDB.AccessKey SET IsDeleted = 1");
  EXPECT_EQ(MustMigrate().out, "Changed 1 access key.\n");
  AwaitKeyless("base", 401);
}

TEST_F(FromMySqlTest, AnAppWhoseLastKeyGoesAtTheSourceIsOpenAgain) {
  MustMigrate();
  apollo_.Run("INSERT INTO DevDB.AccessKey (AppId, Secret, IsEnabled) VALUES ('shop', 'brief', 1)");
  MustMigrate();
  AwaitKeyless("shop", 401);

  apollo_.Run("UPDATE DevDB.AccessKey SET IsEnabled = 0");
  EXPECT_EQ(MustMigrate().out, "Changed 1 access key, 1 open app.\n");
  AwaitKeyless("shop", 200);
}

TEST_F(FromMySqlTest, VerifyingInAClosedEnvironmentFindsClientsThatWouldBeRefused) {
  MustSucceed(kCloseBoth);
  MustMigrate();
  TestStack other(1, 2);
  Must(other->Start());
  MustMigrate(absl::StrCat("--portal ", other->portal().address(), " --token ", other->token()));
  const std::string verify = absl::StrCat("--verify DEV=http://", other->config(0).http_address(),
                                          " --verify PRO=http://", other->config(2).http_address());
  WaitUntil("both serve the same",
            [&] { return Migrate(verify).out == "Both serve the same. Answers compared: 8.\n"; });

  MustSucceed("serin app close base/dev");
  const Outcome outcome = Migrate(verify);
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.out, "base/dev/default/T1.mq: only Apollo serves it without an access key\n");
}

TEST_F(FromMySqlTest, EveryOlderSchemaIsReadBackToTheFirstTaggedVersion) {
  // Each step takes away what the next version added.
  const std::vector<std::pair<std::string, std::string>> steps{
      {"2.3", "ALTER TABLE DevDB.AccessKey DROP Mode; ALTER TABLE ConsumerToken DROP RateLimit"},
      {"2.0", "ALTER TABLE DevDB.Item DROP Type"},
      {"1.8", "ALTER TABLE Users DROP UserDisplayName"},
      {"1.5", "DROP TABLE DevDB.AccessKey, ProDB.AccessKey"},
      {"1.1", R"(UPDATE DevDB.ReleaseHistory SET OperationContext = '{"baseReleaseId":3}';
                 UPDATE DevDB.GrayReleaseRule
                 SET Rules = '[{"clientAppId":"shop","clientIpList":["10.0.0.1"]}]')"},
      {"0.8", "DROP TABLE Users"},
      {"0.4", "ALTER TABLE DevDB.`Release` ADD Status tinyint DEFAULT 1"}};
  for (const auto& [version, sql] : steps) {
    apollo_.Run("USE ApolloPortalDB; " + sql);
    EXPECT_THAT(MustMigrate("--dry-run").out,
                AllOf(HasSubstr("release shop/dev: add 6 to its history"),
                      HasSubstr("user ada: grant owner on shop")))
        << version;
  }

  MustSucceed("serin env update dev --require-access-key true");
  MustMigrate();
  AwaitKeyless("shop", 200);
  EXPECT_EQ(Fetched("default/application"),
            (Values{{"pool", "8"}, {"timeout", "30"}, {"legacy", "on"}}));
  EXPECT_EQ(Fetched("default/application?ip=10.0.0.1"), (Values{{"pool", "8"}, {"timeout", "5"}}));
  EXPECT_THAT(Grants(), HasSubstr("apollo administrator"));
  EXPECT_EQ(
      AskWith("token-of-ci", "GET", "DEV/apps/shop/clusters/default/namespaces/application").status,
      200);

  apollo_.Run("DROP TABLE ProDB.GrayReleaseRule, ProDB.ReleaseHistory");
  EXPECT_THAT(Migrate().err, AllOf(HasSubstr("\"ProDB\""), HasSubstr("older than 0.4.0")));
}

TEST_F(FromMySqlTest, AccessKeysThatMayNotBeReadAreNotTakenForNone) {
  apollo_.Run(
      "REVOKE SELECT ON *.* FROM reader@'127.0.0.1';"
      "GRANT SELECT ON ApolloPortalDB.* TO reader@'127.0.0.1';"
      "GRANT SELECT ON DevDB.* TO reader@'127.0.0.1';" +
      apollo_.Run("SELECT CONCAT('GRANT SELECT ON ProDB.`', table_name, '` TO reader@`127.0.0.1`;')"
                  " FROM information_schema.tables"
                  " WHERE table_schema = 'ProDB' AND table_name <> 'AccessKey'"));

  EXPECT_THAT(Migrate().err, AllOf(HasSubstr("denied"), HasSubstr("AccessKey")));
  EXPECT_THAT(Shop().Try<v1::GetAppRequest>("name: 'apps/shop'"), FailsWith(reasons::kNotFound));
}

TEST_F(FromMySqlTest, TroubleIsNamedWithoutThePasswordAndNothingIsImported) {
  const Outcome refused =
      Bash("serin migrate apollo --config-db DEV=DevDB --from-mysql mysql://reader:guess@" +
           apollo_.address() + "/ApolloPortalDB");
  EXPECT_THAT(refused.err, AllOf(HasSubstr("Access denied"), Not(HasSubstr("guess"))));
  EXPECT_THAT(Migrate("--config-db UAT=mysql --env UAT=dev").err, HasSubstr("doesn't exist"));
  EXPECT_THAT(Migrate("--config-db 'UAT=mysql://reader@" + apollo_.address() +
                      "/DevDB?ssl-ca=/etc/ssl/certs/ca-certificates.crt'")
                  .err,
              HasSubstr("SSL"));

  apollo_.Run("UPDATE DevDB.`Release` SET Configurations = '{\"cut' WHERE Id = 7");
  EXPECT_THAT(Migrate().err, HasSubstr("shop/dev/default/db.yml: release 7: it is not JSON"));
  EXPECT_THAT(Bash("serin app list; serin user list").out,
              AllOf(Not(HasSubstr("base")), Not(HasSubstr("ada"))));
  MustMigrate("--skip shop/db.yml");
}

TEST_F(FromMySqlTest, OfALongHistoryTheLatestReleasesCome) {
  apollo_.Run(R"sql(USE DevDB;
    INSERT INTO `Release` (Id, AppId, ClusterName, NamespaceName, Name, Configurations)
    SELECT seq, 'shop', 'eu', 'application', seq, concat('{"n":"', seq, '"}') FROM seq_100_to_1199;
    INSERT INTO `Release` (Id, AppId, ClusterName, NamespaceName, Name, Configurations)
    SELECT seq, 'shop', 'default', 'db.yml', seq, concat('{"content":"', repeat('x', 1000000), seq, '"}')
    FROM seq_2000_to_2019)sql");

  EXPECT_THAT(MustMigrate().err, AllOf(HasSubstr("only its last 1000 releases"),
                                       HasSubstr("only its last 12 releases")));
  EXPECT_EQ(Fetched("eu/application"), (Values{{"n", "1199"}}));
  EXPECT_THAT(Shop().History("dev/default/db.yml"), SizeIs(12));
}

TEST_F(FromMySqlTest, TheManualsWalkThroughRuns) {
  const std::string script = absl::StrReplaceAll(
      ScriptThatChecks(CodeIn("docs/migrate/from-apollo.md", "sh", "Bring the data")),
      {{"db.example.com", apollo_.address()},
       {"PASSWORD", "p@ss"},
       {"ApolloConfigDB_DEV", "DevDB"},
       {"ApolloConfigDB_PRO", "ProDB"}});
  const Outcome outcome = Bash(script);
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
}

}  // namespace
}  // namespace serin::test
