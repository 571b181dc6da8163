// Config replicas follow through an upgrade, and one that does not follow is named.

#include <csignal>

#include "serin/v1/replicas.pb.h"
#include "tests/e2e/guards/guard_test.h"
#include "tests/e2e/production/production_test.h"
#include "tests/support/backup.h"
#include "tests/support/database_link.h"

namespace serin::test {
namespace {

class ReplicasTest : public WithGuards<PrivateStackTest> {
 protected:
  void SetUp() override {
    PrivateStackTest::SetUp();
    Release({{"timeout", "30"}});
    Release({{"timeout", "bad"}});
  }

  static std::string PortOf(const stack::Server& server) {
    return server.http_address().substr(server.http_address().rfind(':'));
  }

  std::string AwaitListed(const std::string& state) const {
    std::string line;
    WaitUntil("a replica is " + state, [&] {
      return !(line = Attempt("serin replica list dev | grep '" + state + "'").out).empty();
    });
    return line;
  }

  void StartARollout() {
    CreateBranch();
    Release({{"timeout", "worse"}}, "@gray");
    StartPipeline("stages: [{type: grayRelease, labels: [canary]}, {type: wait, waitTime: 1h}]");
    Connect("labels: 'canary'").WaitFor("timeout", "worse");
    AwaitReplicas();
  }
};

TEST_F(ReplicasTest, AnAbortAndARollbackReachClientsAfterAMigration) {
  StartARollout();
  const WatchClient& canary = ConnectTo(replica(0), "labels: 'canary'");

  MigrateAhead(stack().database_url(), "serin_config_dev");
  replica(1).Stop();
  Start(replica(1));

  EXPECT_EQ(Notes("serin rollout abort shop/dev"), "");
  canary.WaitFor("timeout", "bad");
  EXPECT_THAT(Notes("serin rollback shop/dev"), Not(HasSubstr("config replica")));
  canary.WaitFor("timeout", "30");
  EXPECT_EQ(Served()["timeout"], "30");
}

TEST_F(ReplicasTest, OneThatCannotFollowAMigrationSaysSoAndGoesOnServing) {
  MigrateAhead(stack().database_url(), "serin_config_dev", /*oldest_replica=*/9999);

  EXPECT_THAT(AwaitListed("not following"), HasSubstr("run a newer Serin"));
  EXPECT_EQ(Must(ServedBy(replica(), /*revision=*/0))["timeout"], "bad");
}

TEST_F(ReplicasTest, ARollbackAndAnAbortNameTheReplicaThatIsCutOff) {
  DatabaseLink link(replica(1), postgres());
  StartARollout();
  link.Set(DatabaseLink::State::kCut);
  EXPECT_THAT(AwaitListed("not following"), HasSubstr(PortOf(replica(1))));

  for (const char* command : {"serin rollout abort shop/dev", "serin rollback shop/dev"}) {
    EXPECT_THAT(Notes(command), AllOf(HasSubstr(PortOf(replica(1))), HasSubstr("not following"),
                                      Not(HasSubstr(PortOf(replica(0))))));
  }
  const auto seen =
      Must(User(v1::ROLE_VIEWER, "apps/$app/envs/dev")
               .Call<v1::ListConfigReplicasResponse>(v1::ListConfigReplicasRequest()));
  ASSERT_THAT(seen.replicas(), SizeIs(2)) << "none of prod";
  EXPECT_EQ(seen.replicas(0).trouble() + seen.replicas(1).trouble(), "");

  link.Set(DatabaseLink::State::kWorking);
  EXPECT_TRUE(
      Eventually([&] { return !absl::StrContains(Out("serin replica list"), "not following"); }));
}

TEST_F(ReplicasTest, ARollbackNamesAReplicaThatHasJustFrozen) {
  AwaitReplicas();
  replica(1).Signal(SIGSTOP);

  EXPECT_THAT(Notes("serin rollback shop/dev"), HasSubstr(PortOf(replica(1))));
  EXPECT_THAT(AwaitListed("silent"), HasSubstr(PortOf(replica(1))));
  replica(1).Signal(SIGCONT);
  replica(1).Stop();
  EXPECT_THAT(Json("serin replica list dev --json"), SizeIs(1));
}

TEST_F(ReplicasTest, OneThatWasKilledAndHasStartedAgainIsListedOnce) {
  AwaitListed(PortOf(replica(1)));
  replica(1).Kill();
  AwaitListed("silent");
  Start(replica(1));

  AwaitListed(PortOf(replica(1)) + ".*following");
  EXPECT_THAT(Json("serin replica list dev --json"), SizeIs(2));
}

}  // namespace
}  // namespace serin::test
