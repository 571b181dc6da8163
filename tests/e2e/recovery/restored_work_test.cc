// What was running or scheduled at the time of a backup waits for a decision after a restore.

#include "tests/e2e/recovery/restore_test.h"
#include "tests/support/cluster.h"

namespace serin::test {
namespace {

class RestoredWorkTest : public RestoreTest {
 protected:
  // The backup has it at 50%, and waiting for a time that is over when it is restored.
  std::string BackUpARolloutAndAbortIt() {
    PrepareBranch({{"timeout", "30"}}, {{"timeout", "bad"}});
    std::string name = StartPipeline(R"(
stages:
  - {type: grayRelease, labels: [canary]}
  - {type: wait, waitTime: 3s}
  - {type: promote})");
    Connect("labels: 'canary'").WaitFor("timeout", "bad");
    admin().Stop();
    BackUp();
    // Or it could run out its time before the abort.
    Database().Run("UPDATE rollout_leases SET holder = 'nobody', expire_time = 'infinity'");
    StartAll();
    Must(Try<v1::AbortRolloutRequest>("name: '" + name + "'"));
    AwaitEnd(name);
    return name;
  }

  v1::Rollout::Status StatusOf(const std::string& name) const {
    return Must(Call<v1::Rollout, v1::GetRolloutRequest>("name: '" + name + "'")).status();
  }
};

TEST_F(RestoredWorkTest, ARolloutIsPausedAndGoesOnOnceTheDatabaseIsAccepted) {
  const std::string name = BackUpARolloutAndAbortIt();
  const WatchClient& canary = Connect("labels: 'canary'");
  Restore();

  EXPECT_EQ(StatusOf(name), v1::Rollout::STATUS_PAUSED);
  EXPECT_THAT(Out("serin restore status"), HasSubstr("rollout 1 of shop/dev is paused"));
  EXPECT_THAT(canary.ValuesSeen("timeout"), ElementsAre("30"));

  Out("serin restore accept");
  EXPECT_EQ(AwaitEnd(name).status(), v1::Rollout::STATUS_SUCCEEDED);
}

TEST_F(RestoredWorkTest, KeepingEndsARolloutThatHadBeenTakenBack) {
  const std::string name = BackUpARolloutAndAbortIt();
  const WatchClient& canary = Connect("labels: 'canary'");
  Restore();

  EXPECT_THAT(Notes("serin restore keep"), HasSubstr("rollout 1 of shop/dev is canceled"));

  EXPECT_EQ(StatusOf(name), v1::Rollout::STATUS_CANCELED);
  ExpectNothingDiffers();
  EXPECT_EQ(ServedAfresh("labels: 'canary'")["timeout"], "30");
  EXPECT_THAT(canary.ValuesSeen("timeout"), ElementsAre("30"));
}

TEST_F(RestoredWorkTest, KeepingLetsARolloutGoOnThatOnlyGotFurther) {
  PrepareBranch({{"timeout", "30"}}, {{"timeout", "5"}});
  const std::string name = StartPipeline(R"(
stages:
  - {type: grayRelease, labels: [canary]}
  - {type: manualJudgment}
  - {type: grayRelease, labels: [second]}
  - {type: wait, waitTime: 1h})");
  AwaitRollout(name, "it asks",
               [](const v1::Rollout& rollout) { return rollout.stages(1).awaits_judgment(); });
  BackUp();
  Out("serin rollout approve shop/dev");
  const WatchClient& second = Connect("labels: 'second'");
  second.WaitFor("timeout", "5");
  Restore();

  Out("serin restore keep");

  EXPECT_EQ(StatusOf(name), v1::Rollout::STATUS_RUNNING);
  EXPECT_EQ(Served("labels: 'second'")["timeout"], "5");
  Out("serin rollout abort shop/dev");
  second.WaitFor("timeout", "30");
}

TEST_F(RestoredWorkTest, AnAbortGetsThroughBeforeTheRestoreIsSettled) {
  PrepareBranch({{"timeout", "30"}, {"password", "old"}}, {{"timeout", "bad"}});
  StartPipeline("stages: [{type: grayRelease, labels: [canary]}, {type: wait, waitTime: 1h}]");
  const WatchClient& canary = Connect("labels: 'canary'");
  canary.WaitFor("timeout", "bad");
  BackUp();
  Release({{"password", "new"}});
  Restore();

  Out("serin rollout abort shop/dev");

  canary.WaitFor("timeout", "30");
  EXPECT_THAT(canary.ValuesSeen("password"), ElementsAre("old", "new"));
  ExpectNothingDiffers();
}

TEST_F(RestoredWorkTest, SoDoesAbandoningABranchThatTheBackupLacks) {
  Release({{"timeout", "30"}, {"password", "old"}});
  BackUp();
  Release({{"password", "new"}});
  StartGray({{"timeout", "bad"}}, "labels: 'canary'");
  Restore();

  Abandon();

  EXPECT_EQ(Served("labels: 'canary'"), (Values{{"timeout", "30"}, {"password", "new"}}));
}

TEST_F(RestoredWorkTest, ABackupThatWasTakenWhileSomethingDifferedIsLikeAnyOther) {
  const Operator other = NewApp();
  other.Release({{"v", "1"}});
  BackUp();
  other.Release({{"v", "2"}});
  Restore();
  const std::string name = BackUpARolloutAndAbortIt();
  Out("serin restore accept");
  AwaitReplicas();
  RestoreDatabase(stack().database_url(), backup());

  WaitUntil("it is paused", [&] { return StatusOf(name) == v1::Rollout::STATUS_PAUSED; });
  EXPECT_EQ(Out("serin restore status --json " + other.app()), "[]\n");
}

TEST_F(RestoredWorkTest, AScheduleThatIsDueWaits) {
  CreateNamespace("other");
  Release({{"timeout", "30"}});
  Set({{"timeout", "5"}});
  const v1::ChangeRequest request = Open(kPublish, "schedule_time " + After(absl::Seconds(4)));
  admin().Stop();
  BackUp();
  // Or it could be applied before it is closed.
  Database().Run("UPDATE change_requests SET due_time = now() + interval '1 hour'");
  StartAll();
  Must(ActOn<v1::CloseChangeRequestRequest>(request, *this));
  Release({{"later", "yes"}}, "dev/default/other");
  AwaitReplicas();
  admin().Stop();
  RestoreDatabase(stack().database_url(), backup());
  WaitUntil("its time has passed",
            [&] { return absl::ToUnixSeconds(absl::Now()) > request.schedule_time().seconds(); });
  StartAll();
  AwaitDifferences();

  // The scheduler has been round once this has been applied.
  const Operator other = NewApp();
  other.Set({{"a", "1"}});
  const auto fresh = Must(TryOpen(other, kPublish, "schedule_time " + After(absl::Seconds(1))));
  AwaitState(fresh, v1::ChangeRequest::STATE_APPLIED);
  EXPECT_EQ(Reread(request).state(), v1::ChangeRequest::STATE_APPROVED);

  Out("serin restore accept shop");
  AwaitState(request, v1::ChangeRequest::STATE_APPLIED);
}

// A standby has the same tables under the same ids, so only the replicas can tell what it lacks.
TEST_F(RestoreTest, AFailoverToAStandbyThatLagsIsARestoreToo) {
  Cluster primary("primary");
  Cluster standby("standby");
  primary.Create();
  primary.CreateSerinsDatabase();
  standby.BecomeStandbyOf(primary);
  for (stack::Server* server : {&admin(), &replica(0)}) {
    server->Stop();
    Arguments& arguments = server->command().arguments;
    arguments.push_back(absl::StrCat("--database_url=postgresql://serin:", Cluster::kPassword,
                                     "@127.0.0.1:", primary.port(), ",127.0.0.1:", standby.port(),
                                     "/serin"));
    arguments.emplace_back("--database_password_file=");
  }
  replica(1).Stop();
  prod_replica().Stop();
  ForgetSnapshotOf(replica(0));
  Start(admin());
  Start(replica(0));
  WaitUntil("the portal gets through",
            [&] { return Try<v1::CreateAppRequest>("app_id: '$app'").ok(); });
  Release({{"password", "old"}});
  WaitUntil("the standby has that", [&] {
    return Sql(primary.url())
               .Value(
                   "SELECT bool_and(replay_lsn >= pg_current_wal_flush_lsn()) FROM "
                   "pg_stat_replication") == "t";
  });
  standby.server().Stop();
  Release({{"password", "new"}});
  const WatchClient& client = ConnectTo(replica(0));
  client.WaitFor("password", "new");

  primary.server().Kill();
  standby.Start();
  Sql(standby.url()).Run("SELECT pg_promote()");

  WaitUntil("it shows", [&] {
    return absl::StrContains(Attempt("serin restore status").out, "replicas serve release 2");
  });
  Out("serin restore keep");
  Release({{"timeout", "5"}});
  client.WaitFor("timeout", "5");
  EXPECT_EQ(client.Value("password"), "new");
  EXPECT_THAT(client.ViewsSeen(), Not(Contains(Values{{"password", "old"}, {"timeout", "5"}})));
}

}  // namespace
}  // namespace serin::test
