// What the SDK and the agent tell a rollout: whether they check, when they stop, and how they
// serve.

#include <deque>
#include <thread>

#include "absl/synchronization/notification.h"

#include "tests/e2e/core/cli_test.h"
#include "tests/e2e/rollouts/gate_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

class WitnessTest : public CommandLineTest<HealthGateTest> {
 protected:
  Program Agent(const std::string& id, const std::string& options = "") const {
    return InBackground(absl::StrCat("serin agent shop/dev --config ", replica().address(),
                                     " --out ", id, ".conf --client-id ", id, " ", options));
  }
};

TEST_F(WitnessTest, AgentsThatCanRejectNothingNeedLivenessOnly) {
  PreparePool("16");
  const Program agent = Agent("plain");
  const sdk::Client library(Options({.client_id = "unchecked"}));
  AwaitWatching(2);

  EXPECT_THAT(Refusal("serin rollout start shop/dev@gray"), HasSubstr("--liveness-only"));

  EXPECT_EQ(AwaitPass(StartSteps("percents: 100 bake { seconds: 1 } liveness_only: true"))
                .on_branch()
                .reporting(),
            0);
}

TEST_F(WitnessTest, AStepPrefersTheOneAgentThatChecks) {
  PreparePool("16");
  std::deque<Program> agents;
  for (int i = 0; i < 5; ++i) agents.push_back(Agent(absl::StrCat("plain-", i)));
  agents.push_back(Agent("careful", "--check 'test -s {}'"));
  AwaitWatching(6);

  AwaitPass(StartOneStep("percent: 1", "bake: 1s"));

  EXPECT_THAT(BranchNow().rules().at(0).client_ids(), ::testing::ElementsAre("careful"));
}

TEST_F(WitnessTest, ACleanStopWithAReplacementIsNoLoss) {
  PreparePool("16");
  std::deque<Program> agents;
  for (int i = 0; i < 10; ++i)
    agents.push_back(Agent(absl::StrCat("web-a", i), "--check 'test -s {}'"));
  AwaitWatching(10);
  const std::string name = StartSteps("percents: 100 bake { seconds: 8 }");
  AwaitVerdict(name, [](const v1::Verdict& one) { return one.on_branch().clients() == 10; });

  agents.push_back(Agent("web-b0", "--check 'test -s {}'"));
  AwaitWatching(11);
  agents.front().Signal(SIGTERM);

  EXPECT_EQ(AwaitPass(name).on_branch().vanished(), 0);
  EXPECT_THAT(Out("serin clients shop/dev --all | grep web-a0"), HasSubstr("(stopped "));
}

TEST_F(WitnessTest, AClientThatAnExceptionDestroysSaysNoGoodbye) {
  Release({{"pool", "8"}});
  const auto crash = [this] {
    const sdk::Client client(Options({.client_id = "throws"}));
    AwaitWatching(1);
    throw std::logic_error("out of luck");
  };

  EXPECT_THROW(crash(), std::logic_error);

  AwaitWatching(0);
  EXPECT_THAT(Out("serin clients shop/dev --all"), HasSubstr("(left "));
}

TEST_F(WitnessTest, ARejectingClientShowsTheReleaseThatItRuns) {
  Release({{"pool", "8"}});
  StartFleet(1);

  Release({{"pool", "0"}});

  WaitUntil("it rejects", [&] { return ClientsOf().at(0).state() == v1::Client::STATE_REJECTED; });
  EXPECT_EQ(ClientsOf().at(0).release(), 2);
  EXPECT_EQ(ClientsOf().at(0).running_release(), 1);
  EXPECT_THAT(Out("serin clients shop/dev"), HasSubstr("rejected, runs "));
}

// Twenty SDK clients without validators. A pool of 1 makes requests fail on those that `suffer`.
class ServingTest : public WitnessTest {
 protected:
  void Serve(const std::string& change) {
    Release({{"pool", "8"}});
    for (int i = 0; i < 20; ++i) {
      sdk::Options options = Options({.client_id = absl::StrCat("web-", i), .cache = false});
      options.traffic_interval = std::chrono::seconds(1);
      servers_.emplace_back(std::move(options));
    }
    traffic_ = std::jthread([this] {
      for (int tick = 0; !stopped_.WaitForNotificationWithTimeout(absl::Milliseconds(10)); ++tick) {
        for (sdk::Client& server : servers_) {
          const bool is_hurt = server.GetInt("pool", 0) == 1 && Suffers(server);
          server.RecordRequest(std::chrono::milliseconds(20), tick % (is_hurt ? 3 : 100) == 0);
        }
      }
    });
    WaitUntil("all report", [&] {
      return absl::StrContains(Out("serin metrics find shop/dev --json"), R"("reporting":20)");
    });
    Set({{"pool", change}});
  }

  // Lets the clients that have the change by now off, so that only the last to get it suffer.
  void SpareThoseThatHaveIt() {
    const std::scoped_lock lock(mutex_);
    for (const sdk::Client& server : servers_) {
      if (server.GetInt("pool", 0) == 1) spared_.insert(&server);
    }
  }

  // Promotes a pool of 1, which the clients of the one step bear.
  std::string PromoteWhatHurtsTheRest() {
    harms_ = false;
    Serve("1");
    const auto outcome = Must(Call<v1::ReleaseOutcome, v1::PublishRequest>(
        "name: '$ns' gradual { percents: 50 bake { seconds: 12 } }"));
    AwaitVerdict(outcome.rollout(),
                 [](const v1::Verdict& one) { return one.on_branch().with_traffic() == 10; });
    SpareThoseThatHaveIt();
    EXPECT_EQ(AwaitEnd(outcome.rollout()).last_watch(), v1::Rollout::LAST_WATCH_RUNNING);
    return outcome.rollout();
  }

  v1::Rollout AwaitLastWatch(const std::string& name) const {
    return AwaitRollout(name, "the last watch is over", [](const v1::Rollout& run) {
      return run.last_watch() != v1::Rollout::LAST_WATCH_RUNNING;
    });
  }

  void TearDown() override {
    stopped_.Notify();
    traffic_ = {};
    servers_.clear();
    WitnessTest::TearDown();
  }

  std::atomic<bool> harms_ = true;

 private:
  bool Suffers(const sdk::Client& server) {
    const std::scoped_lock lock(mutex_);
    return harms_ && !spared_.contains(&server);
  }

  std::mutex mutex_;
  std::set<const sdk::Client*> spared_;
  std::deque<sdk::Client> servers_;
  absl::Notification stopped_;
  std::jthread traffic_;
};

TEST_F(ServingTest, ReportedErrorsTakeAGradualPublishBackAndTheDraftKeepsIt) {
  Serve("1");

  const Outcome outcome = Attempt("serin publish shop/dev --gradual --wait");

  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err,
              ::testing::AllOf(HasSubstr("errors rose from"), HasSubstr("the clients' own reports"),
                               HasSubstr("The draft of shop/dev still has the change")));
  EXPECT_EQ(DraftValues().at("pool"), "1");
  EXPECT_EQ(Served().at("pool"), "8");
  EXPECT_EQ(Json("serin branch list shop/dev --json").size(), 0);
}

TEST_F(ServingTest, HarmAfterThePromotionUndoesIt) {
  const std::string name = PromoteWhatHurtsTheRest();

  harms_ = true;

  const v1::Rollout rollout = AwaitLastWatch(name);
  EXPECT_EQ(rollout.last_watch(), v1::Rollout::LAST_WATCH_UNDONE);
  EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_TERMINAL);
  EXPECT_THAT(rollout.message(), HasSubstr("after the promotion, errors rose"));
  EXPECT_EQ(Served().at("pool"), "8");
  EXPECT_EQ(DraftValues().at("pool"), "1");
}

TEST_F(ServingTest, HarmAfterALaterReleaseRaisesAnAlertInstead) {
  const HttpReceiver hook;
  CreateGateEndpoint(hook.url());
  Out("serin webhook create shop --endpoint shop --on shop --event rollout.alert");
  const std::string name = PromoteWhatHurtsTheRest();
  Release({{"other", "1"}});

  harms_ = true;

  const v1::Rollout rollout = AwaitLastWatch(name);
  EXPECT_EQ(rollout.last_watch(), v1::Rollout::LAST_WATCH_ALERTED);
  EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_EQ(Served().at("pool"), "1");
  EXPECT_THAT(hook.WaitFor(1).at(0).body, HasSubstr("release 2 is not undone"));
  Out("serin webhook delete shop");
}

}  // namespace
}  // namespace serin::test
