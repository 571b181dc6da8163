// The database goes back again while a replica still has what it lost the first time. The two lost
// histories use the same revisions.

#include "tests/e2e/recovery/restore_test.h"

namespace serin::test {
namespace {

// The second replica has started on the restored database, and the first is still stopped.
class SecondRestoreTest : public LateReplicaTest {
 protected:
  void SetUp() override {
    LateReplicaTest::SetUp();
    RestoreDatabase(stack().database_url(), backup());
    SnapshotTheSecond();
    Start(replica(1));
  }

  void OvertakeFromTheOldDraft() const {
    for (const char* value : {"1", "2", "3"}) Release({{"stale", value}});
    ASSERT_EQ(Must(ServedBy(replica(1), LatestRevision()))["stale"], "3");
  }

  void AwaitPending(const std::string& key, const std::string& value) const {
    WaitUntil("what waits for a decision has " + key + "=" + value,
              [&] { return Attempt("serin get shop/dev " + key).out == value + "\n"; });
  }

  void ExpectBothServe(const Values& values) const {
    for (const size_t i : {0, 1}) EXPECT_EQ(ServedOnceCurrent(replica(i)), values);
    ExpectNothingDiffers();
  }
};

TEST_F(SecondRestoreTest, WhatAReplicaHasHeldOutAgainstDoesNotOutrankIt) {
  OvertakeFromTheOldDraft();
  replica(1).Stop();
  Start(replica(0));
  AwaitDifferences();
  replica(0).Stop();
  RestoreDatabase(stack().database_url(), backup());

  Start(replica(1));
  AwaitPending("stale", "3");
  Start(replica(0));

  AwaitPending("password", "new");
  EXPECT_TRUE(Eventually([&] { return HttpGet(replica(1), "/readyz").status == 503; }));
  Out("serin restore keep");
  ExpectBothServe(new_);
}

TEST_F(SecondRestoreTest, AReplicaThatWaitsForTheDecisionOutlastsADroppedDatabase) {
  OvertakeFromTheOldDraft();
  Start(replica(0));
  WaitUntil("the second is withheld", [&] { return HttpGet(replica(1), "/readyz").status == 503; });

  const std::string& url = stack().database_url();
  Sql server(url.substr(0, url.rfind('/')) + "/postgres");
  server.Run("DROP DATABASE serin WITH (FORCE)");
  WaitForLog(replica(1), "database \"serin\" does not exist");
  server.Run("CREATE DATABASE serin");
  RestoreDatabase(stack().database_url(), backup());

  AwaitDifferences();
  AwaitPending("password", "new");
  Out("serin restore keep");
  ExpectBothServe(new_);
}

TEST_F(SecondRestoreTest, AnotherLossDoesNotMakeItGiveUpTheFirst) {
  OvertakeFromTheOldDraft();
  replica(1).Stop();
  Start(replica(0));
  AwaitDifferences();
  BackUp();
  const Operator other = NewApp();
  other.Release({{"v", "1"}});
  Must(ServedBy(replica(0), LatestRevision()));
  RestoreDatabase(stack().database_url(), backup());
  WaitUntil("both are lost", [&] { return Metric(replica(0), "serin_lost_entries") == 2; });

  replica(0).Stop();
  Start(replica(0));

  EXPECT_EQ(Must(ServedBy(replica(0), /*revision=*/0)), new_);
}

TEST_F(SecondRestoreTest, ToHaveHeardOfOneLostHistoryIsNotToHaveHeardOfTheOther) {
  const Operator other = NewApp();
  for (const char* value : {"1", "2", "3"}) other.Release({{"v", value}});
  Must(ServedBy(replica(1), LatestRevision()));
  RestoreDatabase(stack().database_url(), backup());
  AwaitDifferences();
  Out("serin restore keep");
  Release({{"stale", "1"}});

  Start(replica(0));

  ASSERT_EQ(Must(ServedBy(replica(0), /*revision=*/0)), new_);
  AwaitPending("password", "new");
}

TEST_F(SecondRestoreTest, EntriesThatKnowNothingOfEachOtherAreDecidedInTurn) {
  OvertakeFromTheOldDraft();
  RestoreDatabase(stack().database_url(), backup());
  AwaitDifferences();

  Must(replica(0).Launch());
  WaitForLog(replica(0), "other replicas serve releases that the database has lost");
  EXPECT_EQ(Out("serin get shop/dev stale"), "3\n");
  Out("serin restore accept");

  AwaitPending("password", "new");
  Out("serin restore keep");
  ExpectBothServe(new_);
}

TEST_F(SecondRestoreTest, OneThatWasWithheldDoesNotServeTheOldDraftAfterIt) {
  OvertakeFromTheOldDraft();
  Start(replica(0));
  WaitUntil("the second is withheld", [&] { return HttpGet(replica(1), "/readyz").status == 503; });
  admin().Stop();

  RestoreDatabase(stack().database_url(), backup());

  WaitUntil("it has noticed", [&] { return Metric(replica(1), "serin_lost_entries") == 1; });
  EXPECT_EQ(HttpGet(replica(1), "/readyz").status, 503);
  Start(admin());
  AwaitDifferences();
  AwaitPending("password", "new");
  EXPECT_EQ(HttpGet(replica(1), "/readyz").status, 503);
}

TEST_F(SecondRestoreTest, NorIfItIsRestarted) {
  OvertakeFromTheOldDraft();
  replica(1).Stop();
  Start(replica(1));
  Start(replica(0));
  WaitUntil("the second is withheld", [&] { return HttpGet(replica(1), "/readyz").status == 503; });
  for (stack::Server* server : {&replica(1), &admin()}) server->Stop();
  RestoreDatabase(stack().database_url(), backup());

  const size_t logged = LogOf(replica(1)).size();
  Must(replica(1).Launch());

  WaitUntil("it serves or waits", [&] {
    const int64_t status = HttpGet(replica(1), "/readyz").status;
    const std::string log = LogOf(replica(1)).substr(logged);
    return status == 200 || (status == 503 && absl::StrContains(log, "may have been restored"));
  });
  EXPECT_EQ(HttpGet(replica(1), "/readyz").status, 503);
}

TEST_F(LateReplicaTest, OneThatHadToWaitIsHeardThoughTheDecisionAgreesWithIt) {
  NewKey();
  BackUp();
  const std::string revoke = "serin key revoke shop/dev --reason leaked " + KeyId(0);
  Out(revoke);
  Release({{"password", "newer"}});
  Start(replica(0));
  replica(0).Stop();
  RestoreDatabase(stack().database_url(), backup());
  ForgetSnapshotOf(replica(1));
  Start(replica(1));
  Out(revoke);
  AwaitRevisionOn(replica(1));
  RestoreDatabase(stack().database_url(), backup());
  AwaitDifferences();
  Must(replica(0).Launch());
  WaitForLog(replica(0), "other replicas serve releases that the database has lost");

  Out("serin restore keep");

  AwaitDifferences();
  EXPECT_EQ(Out("serin get shop/dev password"), "newer\n");
}

TEST_F(LostReleaseTest, AReplicaThatCameAfterTheDecisionKnowsThatItWasMade) {
  AwaitReplicas();
  replica(1).Stop();
  ForgetSnapshotOf(replica(1));
  RestoreDatabase(stack().database_url(), backup());
  AwaitDifferences();
  BackUp();
  Must(replica(1).Launch());
  WaitForLog(replica(1), "other replicas serve releases that the database has lost");
  Out("serin restore accept");
  Must(replica(1).WaitUntilReady());
  replica(0).Stop();

  RestoreDatabase(stack().database_url(), backup());

  EXPECT_TRUE(Eventually([&] { return Attempt("serin restore status --json").out == "[]\n"; }));
  EXPECT_TRUE(Eventually(
      [&] { return ServedBy(replica(1), LatestRevision()).value_or(Values()) == old_; }));
}

}  // namespace
}  // namespace serin::test
