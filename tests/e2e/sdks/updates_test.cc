// Every SDK follows, rejects and reports releases in the same way.

#include "tests/e2e/sdks/scenario.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

using UpdatesScenario = Scenario<StackTest>;
SERIN_FOR_EACH_SDK(UpdatesScenario);

TEST_P(UpdatesScenario, DeltasBranchesAndDeletionsArriveAsEvents) {
  // Large enough for the service to send only the changes.
  Release({{"pool", "8"}, {"old", "1"}, {"steady", std::string(10'000, 'x')}});
  Driver client = Open({{"SERIN_LABEL", "canary"}});

  Unset("old");
  Release({{"pool", "9"}, {"new", "2"}});
  client.Await("/events/0",
               R"([{"key": "new", "old": null, "new": "2"}, {"key": "old", "old": "1", "new": null},
                                {"key": "pool", "old": "8", "new": "9"}])"_json);
  StartGray({{"pool", "10"}}, "labels: 'canary'");
  client.Await("/events/1", R"([{"key": "pool", "old": "9", "new": "10"}])"_json);
  Abandon();
  client.Await("/events/2", R"([{"key": "pool", "old": "10", "new": "9"}])"_json);
  EXPECT_EQ(client.values(), Served());

  Out("serin app delete shop --force --yes");
  client.Await("/namespaces/0/deleted", true);
  EXPECT_EQ(client.At("/values/pool"), "9");
}

TEST_P(UpdatesScenario, ARejectedReleaseIsReportedAndNeverSeenEvenAfterARestart) {
  Release({{"pool", "8"}, {"steady", std::string(10'000, 'x')}});
  Driver client = Open();
  AwaitWatching(1);

  Set({{"pool", "abc"}, {"extra", "1"}});
  EXPECT_THAT(Attempt("serin publish shop/dev --wait").err,
              HasSubstr("pool must be a number from 1"));
  client.Await("/namespaces/0/rejection", "pool must be a number from 1");
  EXPECT_EQ(client.At("/values/extra"), nullptr);
  client.Close();

  Driver restarted = Open();
  EXPECT_EQ(restarted.At("/source"), "cache");
  EXPECT_EQ(restarted.At("/values/pool"), "8");
  Release({{"pool", "7"}, {"throw", "1"}});
  AwaitListed("boom", app() + "/dev");

  // These changes build on the rejected release, and not on the one in use.
  Out("serin unset shop/dev throw; serin publish shop/dev --wait");
  restarted.Await(
      "/events",
      R"([[{"key": "extra", "old": null, "new": "1"}, {"key": "pool", "old": "8", "new": "7"}]])"_json);
  EXPECT_EQ(restarted.At("/source"), "remote");
}

TEST_P(UpdatesScenario, OnlyTheNamespaceAtFaultIsRejectedAndTroubleIsTriedAgain) {
  CreateNamespace("db.yaml");
  Release({{"pool", "0"}});
  ReleaseFile("db.yaml", "name: a\n");
  Driver client = Open({{"SERIN_NAMESPACES", "application,db.yaml"}});
  EXPECT_EQ(client.values(), (Values{{"name", "a"}}));
  EXPECT_EQ(client.At("/source"), "none");

  Release({{"pool", "1"}, {"needs_file", scratch() / "awaited"}});
  AwaitListed("no file yet", app() + "/dev");
  EXPECT_EQ(client.At("/values/pool"), nullptr);
  WriteFile("awaited", "");

  client.Await("/values/pool", "1");
  AwaitWatching(1);
}

TEST_P(UpdatesScenario, NamespacesThatNeedEachOtherStartFromTheCacheIfOneIsBad) {
  CreateNamespace("db.yaml");
  Release({{"pool", "8"}, {"port", "1"}});
  ReleaseFile("db.yaml", "host: a\n");
  Open({{"SERIN_NAMESPACES", "application,db.yaml"}}).Close();
  Release({{"pool", "0"}});

  Driver client = Open({{"SERIN_NAMESPACES", "application,db.yaml"}});

  EXPECT_EQ(client.values(), (Values{{"pool", "8"}, {"port", "1"}, {"host", "a"}}));
  EXPECT_EQ(client.At("/namespaces/0/rejection"), "pool must be a number from 1");
  EXPECT_EQ(client.At("/namespaces/1/rejection"), "");
}

TEST_P(UpdatesScenario, ARolloutGetsItsRequestsAndItsGoodbye) {
  PreparePool("16");
  Driver client = Open({{"SERIN_CLIENT_ID", "web-1"}});
  AwaitWatching(1);
  const std::string name = StartOneStep("clientIds: [web-1]", "bake: 1h");

  std::map<v1::Signal, double> measured;
  AwaitVerdict(name, [&](const v1::Verdict& verdict) {
    client.Ask("serve 100 10 2000");
    measured = MeasuredOnBranch(verdict);
    return measured.contains(v1::SIGNAL_ERRORS) && measured.contains(v1::SIGNAL_LATENCY);
  });
  EXPECT_NEAR(measured[v1::SIGNAL_ERRORS], 0.1, 0.02);
  EXPECT_NEAR(measured[v1::SIGNAL_LATENCY], 0.002, 0.0004);
  EXPECT_TRUE(ClientsOf().at(0).can_reject());

  client.Close();
  AwaitWatching(0);
  EXPECT_THAT(Out("serin clients shop/dev --all"), HasSubstr("(stopped "));
}

}  // namespace
}  // namespace serin::test
