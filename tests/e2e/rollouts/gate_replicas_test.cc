// Config replicas that go away while a step bakes.

#include "tests/e2e/rollouts/gate_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

using GateReplicaTest = WithHealthGates<PrivateStackTest>;

TEST_F(GateReplicaTest, ALostReplicaHoldsTheStepThoughTheOtherClientsAreHealthy) {
  PreparePool("16");
  SetRules({"percent: 100"});
  fleet_.Add(Options({.addresses = {replica(0).address()}, .client_id = "cut", .discover = false}));
  fleet_.Add(Options({.addresses = {replica(1).address()}, .client_id = "ok", .discover = false}));
  AwaitWatching(2);

  replica(0).Kill();
  const std::string name = StartOneStep("percent: 100", "bake: 1s");

  const v1::Verdict held = AwaitHold(name, "a config replica was lost, and with it 1 client");
  EXPECT_EQ(held.on_branch().vanished(), 0);
  EXPECT_EQ(held.suspects().at(0).trouble(), v1::Verdict::Suspect::TROUBLE_STRANDED);
  EXPECT_EQ(held.suspects().at(0).client().id(), "cut");

  Start(replica(0));
  EXPECT_EQ(AwaitPass(name).on_branch().ShortDebugString(), "clients: 2 reporting: 2");
}

TEST_F(GateReplicaTest, WithNoReplicaItRollsBackAtTheTimeout) {
  PreparePool("16");
  StartFleet(1);
  replica(0).Stop();
  replica(1).Stop();

  AwaitRollback(StartOneStep("percent: 100", "bake: 1s, holdTimeout: 2s"),
                "inconclusive for 2s: no config replica is reporting");
}

TEST_F(GateReplicaTest, ClientsThatMoveWhileReplicasRestartAreNotLost) {
  // Holds the step until the restarts are over.
  HttpReceiver check;
  check.AnswerWith(404);
  CreateWebhookGate(check.url());
  PreparePool("16");
  StartFleet(4);
  const std::string name = StartOneStep("percent: 100", "bake: 1s, gates: [smoke]");
  AwaitHold(name, "HTTP 404");

  for (const size_t index : {0, 1, 0}) {
    replica(index).Stop();
    WaitUntil("all have moved", [&] { return StatusOfReplica(replica(1 - index)).streams == 4; });
    Start(replica(index));
  }
  check.AnswerWith(200);

  EXPECT_EQ(AwaitPass(name).on_branch().ShortDebugString(), "clients: 4 reporting: 4");
}

}  // namespace
}  // namespace serin::test
