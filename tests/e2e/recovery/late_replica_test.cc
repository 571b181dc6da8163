// A replica that comes back only after the restored database has been written to.

#include "client/stack/port.h"
#include "tests/e2e/recovery/restore_test.h"

namespace serin::test {
namespace {

TEST_F(LateReplicaTest, HoldsWhatIsLostHoweverOftenPostgresHasRestartedSince) {
  RestoreDatabase(stack().database_url(), backup());
  for (const char* value : {"1", "2"}) {
    Release({{"before", value}});
    Release({{"after", value}});
    RestartPostgres();
  }

  Start(replica(0));

  ASSERT_EQ(Must(ServedBy(replica(0), /*revision=*/0)), new_);
  AwaitDifferences();
  Out("serin restore accept");
  EXPECT_EQ(Must(ServedBy(replica(0), LatestRevision()))["after"], "2");
  ExpectNothingDiffersOn(replica(0));
}

TEST_F(LateReplicaTest, AlsoIfItHasSeenTheRestoreAndCouldNotSaySo) {
  admin().Stop();
  RestoreDatabase(stack().database_url(), backup());
  Start(replica(0));
  replica(0).Stop();
  Start(admin());
  WaitUntil("calls get through", [&] { return Try(v1::GetCallerRequest()).ok(); });
  for (const char* value : {"1", "2"}) Release({{"from the old draft", value}});

  Start(replica(0));

  ASSERT_EQ(Must(ServedBy(replica(0), /*revision=*/0)), new_);
  AwaitDifferences();
}

TEST_F(LateReplicaTest, AlsoIfOneThatHasLostNothingCameFirst) {
  const Operator other = NewApp();
  other.Release({{"v", "1"}});
  BackUp();
  Out("serin branch create " + other.app() + "/dev");
  other.Release({{"v", "2"}}, "@gray");
  Out(absl::StrCat("serin branch rules ", other.app(),
                   "/dev@gray --label canary; serin branch abandon --yes ", other.app(),
                   "/dev@gray"));
  SnapshotTheSecond();
  Release({{"password", "newer"}});
  Start(replica(0));
  replica(0).Stop();
  RestoreDatabase(stack().database_url(), backup());
  Start(replica(1));
  WaitUntil("it has reported",
            [&] { return Database().Value("SELECT count(*) FROM restore_reports") == "1"; });
  Release({{"from the old draft", "1"}});

  Start(replica(0));

  ASSERT_EQ(Must(ServedBy(replica(0), /*revision=*/0))["password"], "newer");
  AwaitDifferences();
}

TEST_F(LateReplicaTest, AKeyThatWasKeptGoesIfALaterOneHasSeenItRevoked) {
  NewKey();
  Start(replica(0));
  replica(0).Stop();
  Out("serin key revoke shop/dev --reason leaked " + KeyId(0));
  SnapshotTheSecond();
  RestoreDatabase(stack().database_url(), backup());

  for (const size_t i : {0, 1}) {
    Start(replica(i));
    AwaitDifferences();
    Out("serin restore keep");
    EXPECT_THAT(Json("serin key list shop/dev --json"), SizeIs(1 - i));
  }
}

TEST_F(LateReplicaTest, ButNotWhatWasTakenBackBeforeALaterRelease) {
  BackUp();
  CreateBranch();
  Release({{"password", "bad"}}, "@gray");
  Out("serin branch rules shop/dev@gray --label canary");
  Start(replica(0));
  replica(0).Stop();
  Out("serin branch abandon shop/dev@gray --yes");
  Start(replica(1));
  RestoreDatabase(stack().database_url(), backup());
  Release({{"password", "newer"}});

  Start(replica(0));

  EXPECT_EQ(Served("labels: 'canary'")["password"], "newer");
  EXPECT_EQ(CountAlarms(), "0");
}

TEST_F(LateReplicaTest, AndMeanwhileFollowsWhatIsNotLost) {
  RestoreDatabase(stack().database_url(), backup());
  const stack::Port dead = Must(stack::Port::Reserve(0));
  replica(0).command().arguments.push_back("--admin_address=" + dead.address());
  Start(replica(0));
  const Operator other = NewApp();

  for (const char* value : {"1", "2", "3"}) {
    Release({{"from the old draft", value}});
    other.Release({{"v", value}});
    EXPECT_EQ(Must(ServedBy(replica(0), LatestRevision(), "app: '" + other.app() + "'"))["v"],
              value);
    EXPECT_EQ(Must(ServedBy(replica(0), /*revision=*/0)), new_);
  }
}

TEST_F(LateReplicaTest, BringsBackNothingThatAnotherHasSeenTakenBack) {
  for (const bool reports_first : {false, true}) {
    SCOPED_TRACE(reports_first);
    BackUp();
    for (const size_t i : {0, 1}) {
      if (!replica(i).IsRunning()) Start(replica(i));
    }
    const std::string branch = reports_first ? "first" : "last";
    Out("serin branch create shop/dev " + branch);
    Out("serin branch rules --label canary shop/dev@" + branch);
    Release({{"password", "bad"}}, "@" + branch);
    ASSERT_EQ(Served("labels: 'canary'")["password"], "bad");
    replica(0).Stop();
    Out("serin branch abandon shop/dev@" + branch + " --yes");
    Must(ServedBy(replica(1), LatestRevision()));
    if (reports_first) replica(1).Signal(SIGSTOP);
    RestoreDatabase(stack().database_url(), backup());
    if (!reports_first) AwaitEpoch();
    const std::string alarms = CountAlarms();

    Start(replica(0));
    if (reports_first) AwaitDifferences();
    replica(1).Signal(SIGCONT);

    EXPECT_TRUE(Eventually(
        [&] { return Must(ServedBy(replica(0), /*revision=*/0, "labels: 'canary'")) == new_; }));
    ExpectNothingDiffers();
    EXPECT_EQ(CountAlarms() != alarms, reports_first) << "each pauses rollouts and schedules";
  }
}

TEST_F(LateReplicaTest, TakesWhatItMissedIfPostgresHasOnlyRestarted) {
  for (const char* value : {"1", "2"}) {
    RestartPostgres();
    Release({{"password", value}});
    // The snapshot is now of a later epoch than the first.
    Start(replica(0));
    EXPECT_EQ(Must(ServedBy(replica(0), LatestRevision()))["password"], value);
    ExpectNothingDiffersOn(replica(0));
    replica(0).Stop();
  }
}

TEST_F(LateReplicaTest, AlsoInAnEnvironmentThatWasMadeAnew) {
  Start(replica(0));
  RestartPostgres();
  Must(ServedBy(replica(0), Release({{"password", "newer"}}).revision()));
  Must(Try<v1::DeleteEnvironmentRequest>("name: 'envs/dev' force: true"));
  Must(Try<v1::CreateEnvironmentRequest>(
      "environment_id: 'dev' environment { require_access_key: false }"));
  AwaitRevisionOn(replica(0));
  replica(0).Stop();
  Out("serin env update dev --require-access-key true");

  Start(replica(0));

  ExpectNothingDiffersOn(replica(0));
}

// The second replica has seen three releases more than the first. The parameter is how many are
// made from the old draft before either is back: none, or enough to overtake the first, or both.
class TwoLateReplicasTest : public LateReplicaTest, public ::testing::WithParamInterface<int> {
 protected:
  void SetUp() override {
    LateReplicaTest::SetUp();
    for (const char* value : {"newer", "newer still", "newest"}) Release({{"password", value}});
    SnapshotTheSecond();
    RestoreDatabase(stack().database_url(), backup());
    for (int i = 0; i < GetParam(); ++i) Release({{"from the old draft", absl::StrCat(i)}});
  }

  void KeepTheNewest() const {
    ASSERT_TRUE(
        Eventually([&] { return Attempt("serin get shop/dev password").out == "newest\n"; }));
    Out("serin restore keep");
    for (const size_t i : {0, 1}) EXPECT_EQ(ServedOnceCurrent(replica(i))["password"], "newest");
    ExpectNothingDiffers();
  }
};

TEST_P(TwoLateReplicasTest, TheOneThatKnowsMoreIsKeptThoughItComesSecond) {
  Start(replica(0));
  AwaitDifferences();

  Start(replica(1));

  KeepTheNewest();
}

TEST_P(TwoLateReplicasTest, ItHoldsOutThoughTheOtherHasBeenKept) {
  Start(replica(0));
  AwaitDifferences();
  Out("serin restore keep");

  Start(replica(1));

  ASSERT_EQ(Must(ServedBy(replica(1), /*revision=*/0))["password"], "newest");
  KeepTheNewest();
}

TEST_P(TwoLateReplicasTest, TheOneThatKnowsLessReplacesNothing) {
  Start(replica(1));
  AwaitDifferences();

  Must(replica(0).Launch());

  WaitForLog(replica(0), "other replicas serve releases that the database has lost");
  WaitUntil("it has reported",
            [&] { return Database().Value("SELECT count(*) FROM restore_reports") == "2"; });
  KeepTheNewest();
}

INSTANTIATE_TEST_SUITE_P(ReleasesMeanwhile, TwoLateReplicasTest, ::testing::Values(0, 2, 6),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace serin::test
