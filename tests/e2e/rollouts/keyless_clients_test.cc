// What a rollout makes of clients that have no access key.

#include <deque>

#include "nlohmann/json.hpp"

#include "serin/v1/keys.pb.h"
#include "serin/v1/secrets.pb.h"
#include "tests/e2e/rollouts/gate_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class KeylessClientsTest : public HealthGateTest {
 protected:
  // It is only observed, so clients without it are still admitted.
  std::string AddKey(const Operator& owner) const {
    const auto key = Must(owner.Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
        "parent: 'apps/$app/envs/dev' access_key { mode: MODE_OBSERVE }"));
    AwaitReplicas();
    return key.secret();
  }

  // Each reports that it has applied its first view.
  WatchClient& Join(const std::string& client, const std::string& access_key = "",
                    const std::string& ns = "application") {
    auto subscription = Request<client::v1::Subscribe>(
        absl::StrCat("will_report: true client { ", client, " } namespaces { name: '", ns, "' }"));
    subscription.set_revision(LatestRevision());
    WatchClient& joined = watchers_.emplace_back(replica(), subscription, access_key);
    joined.ReportApplied();
    return joined;
  }

  void AwaitRejection(const std::string& place = "") const {
    WaitUntil("the rejection is known", [&] {
      return std::ranges::any_of(ClientsOf(place), [](const v1::Client& client) {
        return client.state() == v1::Client::STATE_REJECTED;
      });
    });
  }

  // A public namespace with pool=8, and pool=16 on its branch. Returns its place.
  std::string PreparePublic() const {
    CreatePublicNamespace(PublicId());
    const std::string place = "dev/default/" + PublicId();
    Release({{"pool", "8"}}, place);
    CreateBranch(place + "@gray");
    Release({{"pool", "16"}}, place + "@gray");
    return place;
  }
  std::string PublicId() const { return app() + ".db"; }

  static constexpr const char* kHoldAtAll =
      "stages: [{type: grayRelease, percent: 100}, {type: manualJudgment}]";

  std::deque<WatchClient> watchers_;
};

TEST_F(KeylessClientsTest, OneCannotFailARolloutOrAppearInAGatesAddresses) {
  PreparePool("16");
  HttpReceiver check;
  CreateWebhookGate(check.url());
  fleet_.Add(Options({.access_key = AddKey(*this), .client_id = "web-1", .ip = "10.0.0.1"}));
  WatchClient& stranger = Join("app: '$app' id: 'web-1' ip: '10.6.6.6'");
  AwaitWatching(2);
  stranger.ReportRejected("no");
  AwaitRejection();

  const v1::Rollout started = Must(TryStart(Source(R"(stages:
    - {type: grayRelease, percent: 100}
    - {type: healthGate, bake: 1s, gates: [smoke]}
    - {type: manualJudgment}
    - {type: promote})")));

  EXPECT_THAT(started.warnings(), ElementsAre(HasSubstr("1 live client has no access key")));
  const v1::Verdict verdict = AwaitVerdict(started.name(), [](const v1::Verdict& one) {
    return one.outcome() == v1::Verdict::OUTCOME_PASSED;
  });
  EXPECT_EQ(verdict.on_branch().clients(), 1);
  EXPECT_EQ(verdict.off_branch().clients(), 0);
  EXPECT_EQ(verdict.uncounted(), 1);
  const nlohmann::json question = nlohmann::json::parse(check.requests().back().body);
  EXPECT_EQ(question["onBranch"], nlohmann::json::array({"10.0.0.1"}));
  EXPECT_EQ(question["offBranch"], nlohmann::json::array());
  EXPECT_THAT(stranger.ValuesSeen("pool"), ElementsAre("8"));
  EXPECT_THAT(Serin({"rollout", "show", app() + "/dev", "1"}).out, HasSubstr("1 not counted"));

  Approve(started.name());
  AwaitPass(started.name());
  stranger.WaitFor("pool", "16");
}

TEST_F(KeylessClientsTest, OneAloneCannotGetARolloutPromoted) {
  PreparePool("16");
  AddKey(*this);
  StartFleet(1);

  const std::string name =
      StartSteps("percents: [0.01, 100] bake { seconds: 1 } hold_timeout { seconds: 2 }");

  AwaitRollback(name, "for want of an access key or an app, it leaves out 1 client");
  EXPECT_TRUE(fleet_.Offered("16").empty());
}

TEST_F(KeylessClientsTest, OneThatNamesNoAppCannotFailTheGateOrThePromotionOfAPublicNamespace) {
  const std::string place = PreparePublic();
  WatchClient& reader = Join("id: 'web-1' app: '" + NewApp().app() + "'", "", PublicId());
  WatchClient& ghost = Join("id: 'ghost' app: '$app-not'", "", PublicId());
  const std::string name = StartPipeline(R"(stages:
    - {type: grayRelease, percent: 100}
    - {type: healthGate, bake: 1s}
    - {type: manualJudgment}
    - {type: promote})",
                                         place + "@gray");

  ghost.WaitFor("pool", "16");
  ghost.ReportRejected("no");
  AwaitRejection(place);
  reader.WaitFor("pool", "16");
  reader.ReportApplied();
  Approve(name);

  EXPECT_EQ(AwaitPass(name).uncounted(), 1);
}

TEST_F(KeylessClientsTest, ReplicasAndTheListOfClientsAgreeWhenAReadersAppGetsAKey) {
  const std::string place = PreparePublic();
  const Operator neighbour = NewApp();
  WatchClient& reader = Join("id: 'web-1' app: '" + neighbour.app() + "'", "", PublicId());
  StartPipeline(kHoldAtAll, place + "@gray");
  reader.WaitFor("pool", "16");
  const auto poll = [&](int64_t id) {
    const std::string path = absl::StrCat("/notifications?cluster=default&appId=", neighbour.app(),
                                          "&namespace=", PublicId(), "&notificationId=", id);
    return nlohmann::json::parse(HttpGet(replica(), path).body).at("notificationId").get<int64_t>();
  };
  const int64_t seen = poll(-1);

  AddKey(neighbour);

  reader.WaitFor("pool", "8");
  reader.ReportApplied();
  EXPECT_GT(poll(seen), seen);
  WaitUntil("it is listed as current", [&] {
    const std::vector<v1::Client> clients = ClientsOf(place);
    return clients.at(0).branch().empty() &&
           clients.at(0).progress() == v1::Client::PROGRESS_CURRENT;
  });
}

TEST_F(KeylessClientsTest, RulesPickThemBeforeAndAfterARolloutButNotDuringIt) {
  PreparePool("16");
  AddKey(*this);
  SetRules({"labels: 'canary'"});
  const WatchClient& client = Connect("labels: 'canary'");

  const std::string name = StartPipeline("stages: [{type: manualJudgment}]");
  client.WaitFor("pool", "8");
  Approve(name);

  client.WaitFor("pool", "16");
  EXPECT_THAT(client.ValuesSeen("pool"), ElementsAre("16", "8", "16"));
}

TEST_F(KeylessClientsTest, AFirstKeyCannotSilenceTheClientsThatARolloutBeganWith) {
  PreparePool("16");
  const WatchClient& client = Connect("id: 'web-1'");
  const std::string name = StartPipeline(
      "stages: [{type: grayRelease, percent: 100}, {type: manualJudgment}, {type: promote}]");
  client.WaitFor("pool", "16");
  Must(Try<v1::PauseRolloutRequest>("name: '" + name + "'"));

  AddKey(*this);
  Must(Try<v1::ResumeRolloutRequest>("name: '" + name + "'"));

  const v1::Rollout rollout = AwaitEnd(name);
  EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_TERMINAL);
  EXPECT_THAT(rollout.message(), HasSubstr("its app has got its first access key"));
}

class SecretRolloutTest : public KeylessClientsTest {
 protected:
  void SetUp() override {
    KeylessClientsTest::SetUp();
    Release({{"pool", "8"}});
    Must(Try<v1::MarkSecretsRequest>("name: '$ns' keys: 'password'"));
    CreateBranch();
    Release({{"password", "correct horse"}}, "@gray");
  }
};

TEST_F(SecretRolloutTest, ALockoutIsRefusedAtTheStartUnlessItIsForced) {
  Join("app: '$app' id: 'web-1'");
  AwaitWatching(1);
  const auto refused = FailsWith(reasons::kInUse, "lock out live clients: \"web-1\"");

  EXPECT_THAT(TryStart("steps {}"), refused);
  EXPECT_THAT(TryStart(Source("stages: [{type: grayRelease, clientIds: [web-1]}]")), refused);
  EXPECT_THAT(TryStart("validate_only: true " +
                       Source("stages: [{type: grayRelease, clientIds: [web-2]}]")),
              IsOk());
  EXPECT_THAT(Must(TryStart("steps { force: true }")).warnings(),
              Contains(HasSubstr("would lock out")));
}

TEST_F(SecretRolloutTest, AForcedOneEndsAtTheFirstClientThatItLocksOut) {
  for (const char* id : {"web-1", "web-2", "web-3"})
    Join(absl::StrCat("app: '$app' id: '", id, "'"));
  AwaitWatching(3);

  const v1::Rollout rollout = AwaitEnd(Must(TryStart("steps { force: true }")).name());

  EXPECT_NE(rollout.status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_THAT(rollout.message(), HasSubstr("on the branch rejected it"));
  const auto rejects = [](const v1::Client& client) {
    return client.state() == v1::Client::STATE_REJECTED;
  };
  EXPECT_LT(std::ranges::count_if(ClientsOf(""), rejects), 3);
}

TEST_F(SecretRolloutTest, AClientThatComesLaterCannotFailThePromotion) {
  AddKey(*this);
  const std::string name = StartPipeline("stages: [{type: manualJudgment}, {type: promote}]");
  Connect("id: 'stranger'");
  AwaitWatching(1);

  Approve(name);

  const v1::Rollout rollout = AwaitEnd(name);
  EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_THAT(rollout.stages(1).message(), HasSubstr("\"stranger\""));
}

}  // namespace
}  // namespace serin::test
