// A database that has gone back in time takes no client with it, until somebody says so.

#include "tests/e2e/recovery/restore_test.h"

#include "tests/support/database_link.h"

namespace serin::test {
namespace {

TEST_F(LostReleaseTest, ReplicasKeepServingAndSaySoUntilItIsKept) {
  const WatchClient& client = Connect();
  Restore();

  EXPECT_EQ(Served(), new_);
  EXPECT_EQ(Metric(replica(), "serin_lost_entries"), 1);
  EXPECT_EQ(Out("serin restore status"),
            "shop/dev\n  replicas serve release 2, and the database has release 1\n"
            "  going back to the database's means\n    1 changed: \"password\"\n    1 removed: "
            "\"added\"\n");
  EXPECT_TRUE(
      Eventually([&] { return absl::StrContains(Out("serin replica list dev"), "holding"); }));
  EXPECT_THAT(Refusal("serin rollback shop/dev"), HasSubstr("serin restore status"));
  EXPECT_THAT(Out("serin restore keep --dry-run"), HasSubstr("Would keep"));
  EXPECT_THAT(History(), SizeIs(1));

  RequireApprovals(1);
  Out("serin restore keep");
  ExpectNothingDiffers();
  EXPECT_EQ(DraftValues(), new_);
  EXPECT_EQ(ServedAfresh(), new_);
  EXPECT_THAT(Audited("exemption: 'restore'"), SizeIs(1));
  RequireApprovals(0);
  Release({{"password", "newer"}});
  client.WaitFor("password", "newer");
  EXPECT_THAT(client.ValuesSeen("password"), ElementsAre("new", "newer"));
}

TEST_F(LostReleaseTest, EachAppIsSettledByItselfAndNoViewIdIsUsedTwice) {
  const Operator other = NewApp();
  other.Release({{"born", "late"}});
  const WatchClient& client = Connect();
  const WatchClient& others = Connect("app: '" + other.app() + "'");
  const std::string lost_view = client.view_id();
  Restore();

  Out("serin restore accept shop");
  client.WaitFor("password", "old");
  EXPECT_EQ(Served("app: '" + other.app() + "'"), (Values{{"born", "late"}}));
  EXPECT_EQ(Release({{"password", "newer"}}).release().number(), 2);
  client.WaitFor("password", "newer");
  EXPECT_NE(client.view_id(), lost_view);

  Out("serin restore accept '*/dev'");
  others.WaitFor("born", kMissing);
  ExpectNothingDiffers();
}

TEST_F(LostReleaseTest, APublishShowsItsDifferenceFromTheReplicasAndNeedsForce) {
  const WatchClient& client = Connect();
  Restore();
  Set({{"timeout", "5"}});

  const std::string diff = "-password=new\n+password=old\n+timeout=5\n-added=1\n";
  EXPECT_EQ(Out("serin diff shop/dev"), diff);
  EXPECT_THAT(Refusal("serin publish shop/dev"), AllOf(HasSubstr(diff), HasSubstr("--force")));
  EXPECT_THAT(Out("serin publish shop/dev --force"), HasSubstr("1 removed: \"added\""));

  client.WaitFor("timeout", "5");
  ExpectNothingDiffers();
  Rollback();
  EXPECT_EQ(Served(), new_) << "the way back leads to what clients had";
}

TEST_F(LostReleaseTest, ForcingABranchLeavesNoOldDraftBehind) {
  StartGray({{"timeout", "5"}}, "labels: 'canary'");
  BackUp();
  Release({{"password", "newest"}});
  Restore();
  Set({{"timeout", "1"}}, "@gray");

  EXPECT_EQ(Out("serin diff shop/dev@gray"), "-timeout=5\n+timeout=1\n");
  Out("serin publish shop/dev@gray --force");
  Release({{"steady", "no"}});

  EXPECT_EQ(Served()["password"], "newest");
}

TEST_F(LostReleaseTest, WhatIsShownAsServedIsWhatReplicasHold) {
  Restore();

  EXPECT_EQ(Out("serin get shop/dev password"), "new\n");
}

TEST_F(LostReleaseTest, ARollbackOfWhatWasKeptMustNameItsRelease) {
  Restore();
  Out("serin restore keep");

  EXPECT_THAT(Refusal("serin rollback shop/dev"), HasSubstr("is not known after a restore"));
  Out("serin rollback shop/dev --to 1");
  EXPECT_EQ(Served(), old_);
}

TEST_F(LostReleaseTest, NothingElseAnnouncesTheOldState) {
  Restore();
  CreateBranch();

  EXPECT_THAT(Try<v1::SetBranchRulesRequest>("name: '$ns/branches/gray' rules { percent: 1 }"),
              FailsWith(reasons::kRestorePending));
  EXPECT_THAT(Try<v1::MarkSecretsRequest>("name: '$ns' keys: 'x'"),
              FailsWith(reasons::kRestorePending));
  EXPECT_THAT(Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true validate_only: true"),
              FailsWith(reasons::kRestorePending));
  CreateNamespace("other");
  Release({{"free", "yes"}}, "dev/default/other");
  EXPECT_EQ(Served("", "other"), (Values{{"free", "yes"}}));
  EXPECT_EQ(Served(), new_);
}

TEST_F(LostReleaseTest, OnlyAnAdministratorSettlesAndOthersSeeWhatTheirRolesShow) {
  Restore();
  const auto list = [](const Operator& user) {
    return Must(user.Call<v1::ListRestoreDifferencesResponse>(v1::ListRestoreDifferencesRequest()))
        .differences();
  };

  EXPECT_THAT(list(User(v1::ROLE_VIEWER)), SizeIs(1));
  EXPECT_THAT(list(As(NewApp().NewUser(v1::ROLE_OWNER))), IsEmpty());
  EXPECT_THAT(User(v1::ROLE_OWNER)
                  .Try<v1::ResolveRestoreRequest>("app: 'apps/$app' resolution: RESOLUTION_ACCEPT"),
              FailsWith(reasons::kPermissionDenied));
}

TEST_F(LostReleaseTest, ANewReplicaServesNothingBesideThoseThatRemember) {
  AwaitReplicas();
  replica(1).Stop();
  ForgetSnapshotOf(replica(1));
  admin().Stop();
  RestoreDatabase(stack().database_url(), backup());

  Must(replica(1).Launch());
  WaitForLog(replica(1), "the database may have been restored");
  Start(admin());
  WaitForLog(replica(1), "other replicas serve releases that the database has lost");
  EXPECT_EQ(HttpGet(replica(1), "/readyz").status, 503);
  EXPECT_TRUE(absl::IsUnavailable(ServedBy(replica(1), /*revision=*/0).status()));

  // What they have handed over outlasts them.
  AwaitDifferences();
  replica(0).Kill();
  Out("serin restore keep");
  Must(replica(1).WaitUntilReady());
  EXPECT_EQ(Must(ServedBy(replica(1), /*revision=*/0)), new_);
}

TEST_F(LostReleaseTest, NorDoesOneThatBeganToServeBeforeTheyWereHeard) {
  AwaitReplicas();
  replica(1).Stop();
  ForgetSnapshotOf(replica(1));
  replica(0).Signal(SIGSTOP);
  RestoreDatabase(stack().database_url(), backup());
  Start(replica(1));
  ASSERT_EQ(Must(ServedBy(replica(1), /*revision=*/0)), old_);
  const WatchClient& client = ConnectTo(replica(1));

  replica(0).Signal(SIGCONT);

  EXPECT_TRUE(Eventually([&] { return HttpGet(replica(1), "/readyz").status == 503; }));
  EXPECT_TRUE(absl::IsUnavailable(client.WaitForEnd()));
  EXPECT_TRUE(absl::IsUnavailable(ServedBy(replica(1), /*revision=*/0).status()));
  AwaitDifferences();
  Out("serin restore keep");
  Must(replica(1).WaitUntilReady());
  EXPECT_EQ(Must(ServedBy(replica(1), LatestRevision())), new_);
}

TEST_F(LostReleaseTest, NotEvenIfPostgresHasRestartedInBetween) {
  AwaitReplicas();
  replica(1).Stop();
  ForgetSnapshotOf(replica(1));
  replica(0).Signal(SIGSTOP);
  RestoreDatabase(stack().database_url(), backup());
  Start(replica(1));
  RestartPostgres();
  ASSERT_EQ(Must(ServedBy(replica(1), /*revision=*/0)), old_);

  replica(0).Signal(SIGCONT);

  EXPECT_TRUE(Eventually([&] { return HttpGet(replica(1), "/readyz").status == 503; }));
  AwaitDifferences();
  Out("serin restore keep");
  Must(replica(1).WaitUntilReady());
  EXPECT_EQ(Must(ServedBy(replica(1), LatestRevision())), new_);
}

TEST_F(LostReleaseTest, AReplicaRemembersThroughItsSnapshot) {
  replica(0).command().arguments.push_back("--snapshot_dir=" + (scratch() / "snapshots").string());
  replica(0).Stop();
  Start(replica(0));
  for (stack::Server* server : {&replica(0), &replica(1), &admin()}) server->Stop();
  RestoreDatabase(stack().database_url(), backup());

  Start(replica(0));
  EXPECT_EQ(Must(ServedBy(replica(0), /*revision=*/0)), new_);
  Start(admin());
  AwaitDifferences();
  replica(0).Stop();
  Start(replica(0));
  EXPECT_EQ(Must(ServedBy(replica(0), /*revision=*/0)), new_);
  Out("serin restore accept");
  EXPECT_EQ(Must(ServedBy(replica(0), LatestRevision())), old_);
}

TEST_F(LostReleaseTest, AReplicaThatWasCutOffIsNotFooledByAnEqualRevision) {
  const int64_t revision = LatestRevision();
  replica(0).Stop();
  DatabaseLink link(replica(1), postgres());
  const WatchClient& client = ConnectTo(replica(1));

  link.Set(DatabaseLink::State::kCut);
  RestoreDatabase(stack().database_url(), backup());
  ASSERT_EQ(Release({{"password", "from the old draft"}}).revision(), revision);
  link.Set(DatabaseLink::State::kWorking);

  AwaitDifferences();
  Out("serin restore accept");
  client.WaitFor("password", "from the old draft");
}

TEST_F(LostReleaseTest, NorByHigherOnesAndALaterReplicaFollowsTheDecision) {
  const WatchClient& client = ConnectTo(replica(0));
  AwaitReplicas();
  for (const size_t i : {0, 1}) replica(i).Signal(SIGSTOP);
  RestoreDatabase(stack().database_url(), backup());
  for (const char* value : {"1", "2", "3"}) Release({{"from the old draft", value}});

  replica(0).Signal(SIGCONT);
  AwaitDifferences();
  Out("serin restore keep");
  Release({{"password", "newer"}});
  client.WaitFor("password", "newer");
  EXPECT_THAT(client.ValuesSeen("password"), ElementsAre("new", "newer"));

  replica(1).Signal(SIGCONT);
  EXPECT_EQ(Must(ServedBy(replica(1), LatestRevision()))["password"], "newer");
  ExpectNothingDiffers();
}

TEST_F(LostReleaseTest, ClientsSeeNoHalfRestoredDatabase) {
  const WatchClient& client = Connect();
  admin().Stop();

  // Without a transaction, each table is dropped, made and filled in plain view.
  for (size_t done = 0; done < backup().size();) {
    const size_t next_table = std::min(backup().find("\nCOPY ", done + 1), backup().size());
    RestoreDatabase(stack().database_url(), backup().substr(done, next_table - done), {});
    done = next_table;
    // A revision from the future makes the replica look at the database now.
    ServedBy(replica(), /*revision=*/1'000'000).IgnoreError();
  }
  StartAll();
  AwaitDifferences();

  EXPECT_THAT(client.ViewsSeen(), SizeIs(1));
  Out("serin restore accept");
  client.WaitFor("password", "old");
}

TEST_F(LostReleaseTest, WithNoReplicaThatRemembersClientsGetWhatTheDatabaseHas) {
  WatchClient& client = Connect();
  client.Disconnect();
  for (const size_t i : {0, 1}) {
    replica(i).Stop();
    ForgetSnapshotOf(replica(i));
  }
  RestoreDatabase(stack().database_url(), backup());
  StartAll();

  ASSERT_THAT(client.Reconnect(replica(1)), IsOk());
  EXPECT_EQ(client.values(), old_);
}

}  // namespace
}  // namespace serin::test
