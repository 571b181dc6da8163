// What the services do when the database goes away, or is not theirs to use.

#include <csignal>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

#include "tests/support/database_link.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;
using ::testing::SizeIs;

using RecoveryTest = PrivateStackTest;

std::vector<client::v1::WatchResponse::Update> UpdatesSentTo(const WatchClient& client) {
  std::vector<client::v1::WatchResponse::Update> updates;
  for (const client::v1::WatchResponse& response : client.responses()) {
    updates.insert(updates.end(), response.updates().begin(), response.updates().end());
  }
  return updates;
}

TEST_F(RecoveryTest, AReplicaThatReconnectsPushesOnlyWhatDiffers) {
  CreateNamespace("db");
  CreateNamespace("gone");
  Release({{"timeout", "30"}, {"steady", "yes"}});
  Release({{"pool", "8"}}, "dev/default/db");
  Release({{"old", "yes"}}, "dev/default/gone");
  DatabaseLink link(replica(1), postgres());
  const WatchClient& client = ConnectTo(replica(1), "", {"application", "db"});
  const WatchClient& bereaved = ConnectTo(replica(1), "", {"gone"});

  link.Set(DatabaseLink::State::kCut);
  Release({{"timeout", "10"}});
  Release({{"timeout", "5"}});
  Must(Try<v1::DeleteNamespaceDefinitionRequest>("name: 'apps/$app/namespaces/gone' force: true"));
  EXPECT_EQ(client.Value("timeout"), "30");
  link.Set(DatabaseLink::State::kWorking);

  client.WaitFor("timeout", "5");
  bereaved.WaitFor("old", kMissing);
  const auto updates = UpdatesSentTo(client);
  ASSERT_THAT(updates, SizeIs(3)) << "two first views, and one change";
  EXPECT_EQ(updates.back().namespace_(), "application");
  EXPECT_EQ(ValuesOf(updates.back().view()), (Values{{"timeout", "5"}}));
}

TEST_F(RecoveryTest, TheServicesRideOutARestartOfPostgresAndClientsNoticeNothing) {
  Release({{"timeout", "30"}});
  const std::vector<const WatchClient*> clients = {&Connect(), &Connect()};

  postgres().Stop();
  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns'"), FailsWith(reasons::kDatabaseUnavailable));
  EXPECT_TRUE(Eventually([&] { return !admin().IsReady(); }));
  EXPECT_TRUE(admin().IsRunning());
  StartAll();
  Release({{"timeout", "5"}});

  for (const WatchClient* client : clients) {
    client->WaitFor("timeout", "5");
    EXPECT_THAT(client->ViewsSeen(), SizeIs(2));
  }
}

TEST_F(RecoveryTest, AReplicaThatStartsWithoutTheDatabaseServesNothingUntilItHasLoaded) {
  Release({{"timeout", "30"}});
  postgres().Stop();
  replica().Stop();

  Must(replica().Launch());
  WaitUntil("the replica listens", [&] { return HttpGet(replica(), "/healthz").status == 200; });
  EXPECT_EQ(HttpGet(replica(), "/readyz").status, 503);
  // NOT_FOUND would tell a client to drop what it has.
  EXPECT_TRUE(absl::IsUnavailable(ServedBy(replica(), /*revision=*/0).status()));

  Start(postgres());
  Must(replica().WaitUntilReady());
  EXPECT_EQ(Must(ServedBy(replica(), /*revision=*/0)), (Values{{"timeout", "30"}}));
}

TEST_F(RecoveryTest, AReplicaLeavesAFrozenConnectionForANewOne) {
  Release({{"timeout", "30"}});
  const WatchClient& first = ConnectTo(replica(0));
  const WatchClient& second = ConnectTo(replica(1));
  std::vector<pid_t> frozen;
  for (const auto& row :
       Database().Run("SELECT pid FROM pg_stat_activity WHERE application_name = 'serin-config'")) {
    kill(frozen.emplace_back(std::stoi(row.at(0))), SIGSTOP);
  }
  const absl::Cleanup thaw = [&frozen] {
    for (const pid_t backend : frozen) kill(backend, SIGCONT);
  };
  ASSERT_EQ(frozen.size(), 6) << "each of three replicas follows two logs";

  Release({{"timeout", "5"}});
  first.WaitFor("timeout", "5");
  second.WaitFor("timeout", "5");
}

TEST_F(RecoveryTest, AReplicaStopsThoughItsDatabaseIsSilent) {
  DatabaseLink link(replica(0), postgres());
  link.Set(DatabaseLink::State::kStalled);
  // The refusal shows that a check is hanging.
  EXPECT_THAT(ServedBy(replica(0), LatestRevision() + 1), FailsWith(reasons::kReplicaBehind));
  replica(0).Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return !replica(0).IsRunning(); }));
}

TEST_F(RecoveryTest, TheAdminServiceRefusesASchemaNewerThanItKnows) {
  admin().Stop();
  Database().Run("INSERT INTO schema_migrations (version) VALUES (9999)");

  Must(admin().Launch());

  EXPECT_THAT(admin().WaitUntilReady().ToString(), HasSubstr("version 9999, newer than"));
  EXPECT_EQ(admin().ExitCode(), 1);
}

class AdminReplicasTest : public PrivateStackTest {
 protected:
  static constexpr size_t kReplicas = 4;

  AdminReplicasTest() : PrivateStackTest(kReplicas) {}

  // Each test starts the servers in its own way.
  void SetUp() override {}
};

TEST_F(AdminReplicasTest, StartTogetherOnAnEmptyDatabase) {
  Start(postgres());
  // No table can be created while this is held, so all are in mid-start when it is released.
  Sql gate = Database();
  gate.Run("BEGIN; LOCK TABLE pg_catalog.pg_depend IN SHARE MODE");
  for (size_t i = 0; i < kReplicas; ++i) Must(admin(i).Launch());
  WaitUntil("every replica is waiting", [&] {
    return gate.Value("SELECT count(*) FROM pg_locks WHERE NOT granted") == absl::StrCat(kReplicas);
  });
  gate.Run("COMMIT");

  for (size_t i = 0; i < kReplicas; ++i) EXPECT_THAT(admin(i).WaitUntilReady(), IsOk());
  StartAll();
  EXPECT_THAT(Must(Call<v1::ListUsersResponse>(v1::ListUsersRequest())).users(), SizeIs(1));
  EXPECT_THAT(
      Must(Call<v1::ListTokensResponse, v1::ListTokensRequest>("parent: 'users/admin'")).tokens(),
      SizeIs(1));
  EXPECT_THAT(
      Must(Call<v1::ListEnvironmentsResponse>(v1::ListEnvironmentsRequest())).environments(),
      SizeIs(2));
}

TEST_F(AdminReplicasTest, TheLastOneLeftCarriesOn) {
  StartAll();
  CreateApp();
  const WatchClient& client = Connect();

  for (size_t i = 1; i < kReplicas; ++i) admin(i).Kill();

  // The portal may send a call to a dead replica before it has noticed.
  const auto edit =
      Request<v1::EditDraftRequest>("name: '$ns' edits { set { key: 'timeout' value: '30' } }");
  EXPECT_TRUE(
      Eventually([&] { return Try(edit).ok() && Try<v1::PublishRequest>("name: '$ns'").ok(); }));
  client.WaitFor("timeout", "30");
}

}  // namespace
}  // namespace serin::test
