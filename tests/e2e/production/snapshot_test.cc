#include "client/stack/replicas.h"
#include "serin/sdk/client.h"
#include "tests/e2e/production/production_test.h"
#include "tests/e2e/registry/discovery_client.h"

namespace serin::test {
namespace {

using testing::HasSubstr;

class SnapshotTest : public ProductionTest {
 protected:
  void SetUp() override {
    ProductionTest::SetUp();
    RestartWith(replica(), {"--snapshot_dir=" + (scratch() / "snapshots").string()});
    Release({{"timeout", "30"}});
  }

  std::filesystem::path file() const { return scratch() / "snapshots/dev.config.snapshot"; }

  void StopWithEverythingWritten() const {
    ServedBy(replica(), LatestRevision()).IgnoreError();
    replica().Stop();
    postgres().Stop();
  }
};

TEST_F(SnapshotTest, AReplicaStartsWithoutTheDatabaseAndCatchesUpLater) {
  const Values odd{{"empty", ""}, {"timeout", "30"}, {"nul", std::string("a\0b", 3)}};
  Release(odd);
  StartGray({{"timeout", "5"}}, "labels: 'canary'");
  Unset("empty", "@gray");
  const int64_t revision = Publish("@gray").revision();
  const Values gray = Served("labels: 'canary'");
  const std::string view_id = Connect().view_id();
  Must(DiscoveryClient(replica(), app())
           .Register("instance { address { ip: '10.0.0.7' port: 80 } } persistent: true"));
  WaitUntil("it is listed",
            [&] { return Must(DiscoveryClient(replica(), app()).Query()).instances_size() == 1; });
  StopWithEverythingWritten();

  Start(replica());

  EXPECT_EQ(Must(ServedBy(replica(), revision)), odd);
  EXPECT_EQ(Must(ServedBy(replica(), revision, "labels: 'canary'")), gray);
  EXPECT_THAT(ServedBy(replica(), revision + 1), FailsWith(reasons::kReplicaBehind));
  EXPECT_EQ(Must(DiscoveryClient(replica(), app()).Query()).instances_size(), 1);
  EXPECT_EQ(Metric(replica(), R"(serin_replica_current_timestamp_seconds{stream="config"})"), 0);
  const WatchClient& client = ConnectTo(replica());
  EXPECT_EQ(client.view_id(), view_id);

  StartAll();
  Release({{"timeout", "60"}});
  client.WaitFor("timeout", "60");
}

TEST_F(SnapshotTest, ItIsWrittenWhileTheReplicaRuns) {
  // A key that a rotation adds is a reason to write too.
  WaitUntil("there is one", [&] { return files::Exists(file()); });
  const std::string before = Must(files::ReadFile(file()));
  Out("openssl rand -hex 32 >> " + (stack().directory().path() / "secrets/secret-keys").string());
  Must(stack::RefreshSecrets(stack().directory()));
  EXPECT_TRUE(Eventually([&] { return Must(files::ReadFile(file())) != before; }));
}

TEST_F(SnapshotTest, ItKeepsAccessKeysAndSecretsAndShowsNeither) {
  std::string key = Out("serin key create shop/dev");
  key.pop_back();
  Out("serin set shop/dev password=hunter2-hunter2; serin secret mark shop/dev password; serin "
      "publish "
      "shop/dev");
  StopWithEverythingWritten();

  Start(replica());

  EXPECT_THAT(ServedBy(replica(), 0), FailsWith(reasons::kAccessKeyNeeded));
  const sdk::Client client({.app = app(),
                            .addresses = {replica().address()},
                            .access_key = key,
                            .cache = false,
                            .discover = false});
  EXPECT_EQ(client.GetString("password"), "hunter2-hunter2");
  EXPECT_THAT(Must(files::ReadFile(file())),
              testing::Not(testing::AnyOf(HasSubstr("hunter2"), HasSubstr(key))));
  EXPECT_EQ(Out("stat -c %a " + file().string()), "600\n");
}

TEST_F(SnapshotTest, ADamagedOneIsPassedOver) {
  StopWithEverythingWritten();
  std::string bytes = Must(files::ReadFile(file()));
  bytes.back() ^= 1;
  Must(files::WritePrivateFile(file(), bytes));

  Must(replica().Launch());

  WaitForLog(replica(), "it is damaged");
  WaitUntil("it says that it is not ready",
            [&] { return HttpGet(replica(), "/readyz").status == 503; });
  StartAll();
  EXPECT_EQ(Served(), (Values{{"timeout", "30"}}));
}

TEST_F(SnapshotTest, TheLossOfTheRegistrysLeavesTheConfigurationInService) {
  StopWithEverythingWritten();
  Must(files::WritePrivateFile(scratch() / "snapshots/dev.registry.snapshot", ""));

  Start(replica());

  EXPECT_EQ(Must(ServedBy(replica(), 0)), (Values{{"timeout", "30"}}));
  EXPECT_TRUE(absl::IsUnavailable(DiscoveryClient(replica(), app()).Query().status()));
  StartAll();
  EXPECT_TRUE(Eventually([&] { return DiscoveryClient(replica(), app()).Query().ok(); }));
}

TEST_F(SnapshotTest, AnOldOneIsNotServedWhileTheDatabaseAnswers) {
  replica().Stop();
  Release({{"timeout", "5"}});

  Start(replica());

  EXPECT_EQ(Must(ServedBy(replica(), 0)), (Values{{"timeout", "5"}}));
  EXPECT_THAT(LogOf(replica()), testing::Not(HasSubstr("serving the snapshot")));
}

TEST_F(SnapshotTest, ItDoesNotHideAWrongDatabaseSetting) {
  replica().Stop();
  admin().Stop();
  const std::string server = "@" + postgres().address();
  const stack::Port old_primary = Must(stack::Port::Reserve(0));
  for (const std::string& url :
       {"postgresql://serin:wrong" + server + "/serin",
        "postgresql://serin:wrong@" + old_primary.address() + "," + postgres().address() + "/serin",
        stack().database_url() + "-not-there", stack().database_url() + "?sslmode=bogus",
        stack().database_url() + "?sslmode=require"}) {
    EXPECT_THAT(RefusalOf(replica(), {"--database_url=" + url}), HasSubstr("--database_url: "))
        << url;
    EXPECT_THAT(RefusalOf(admin(), {"--database_url=" + url}), HasSubstr("--database_url: "))
        << url;
  }
}

TEST_F(SnapshotTest, OneThatCannotBeWrittenIsReportedAndHarmsNobody) {
  const WatchClient& client = ConnectTo(replica());
  std::filesystem::rename(scratch() / "snapshots", scratch() / "elsewhere");

  Release({{"timeout", "5"}});

  client.WaitFor("timeout", "5");
  EXPECT_TRUE(Eventually(
      [&] { return Metric(replica(), R"(serin_snapshot_failing{stream="config"})") == 1; }));
}

}  // namespace
}  // namespace serin::test
