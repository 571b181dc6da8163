// A snapshot that a replica cannot serve may still be the only record of something that is lost.

#include "tests/e2e/recovery/restore_test.h"

namespace serin::test {
namespace {

TEST_F(LateReplicaTest, OneThatSawAKeyRevokedSaysSoThoughItWasWithheldAndRestarted) {
  NewKey();
  const std::string first = KeyId(0);
  BackUp();
  Out("serin key create shop/dev");
  Start(replica(0));
  replica(0).Stop();
  Out("serin key revoke shop/dev --reason leaked " + KeyId(KeyId(0) == first ? 1 : 0));
  SnapshotTheSecond();
  RestoreDatabase(stack().database_url(), backup());
  Start(replica(0));
  AwaitDifferences();
  admin().Stop();
  Must(replica(1).Launch());
  WaitForLog(replica(1), "other replicas serve releases that the database has lost");
  replica(1).Stop();

  StartAll();

  ExpectNothingDiffers();
  EXPECT_THAT(Json("serin key list shop/dev --json"), SizeIs(1));
}

TEST_F(LateReplicaTest, AWithheldSnapshotIsNotServedInAnOutageUntilTheReplicaHasCaughtUp) {
  RestoreDatabase(stack().database_url(), backup());
  SnapshotTheSecond();
  Start(replica(0));
  AwaitDifferences();
  Must(replica(1).Launch());
  WaitForLog(replica(1), "other replicas serve releases that the database has lost");
  for (stack::Server* server : {&replica(1), &postgres()}) server->Stop();

  Must(replica(1).Launch());

  WaitForLog(replica(1), "other replicas had releases that it lacks");
  EXPECT_TRUE(absl::IsUnavailable(ServedBy(replica(1), /*revision=*/0).status()));
  Start(postgres());
  AwaitEpoch();
  Out("serin restore keep");
  ASSERT_EQ(ServedOnceCurrent(replica(1)), new_);
  for (stack::Server* server : {&replica(1), &postgres()}) server->Stop();
  Start(replica(1));
  EXPECT_EQ(Must(ServedBy(replica(1), /*revision=*/0)), new_);
  Start(postgres());
}

TEST_F(LateReplicaTest, ASnapshotThatWasNotReadIsSetAsideAndCanBePutBack) {
  RestoreDatabase(stack().database_url(), backup());
  Arguments& arguments = replica(0).command().arguments;
  arguments.push_back("--secret_key_file=" + WriteFile("other-keys", std::string(64, 'a')));
  Start(replica(0));
  ASSERT_EQ(Must(ServedBy(replica(0), /*revision=*/0)), old_);
  replica(0).Stop();
  EXPECT_THAT(LogOf(replica(0)), HasSubstr("dev.config.snapshot.unread.1"));
  arguments.pop_back();
  Start(replica(0));
  replica(0).Stop();

  Out("mv snapshots/dev.config.snapshot.unread.1 snapshots/dev.config.snapshot");
  Start(replica(0));

  EXPECT_EQ(Must(ServedBy(replica(0), /*revision=*/0)), new_);
}

}  // namespace
}  // namespace serin::test
