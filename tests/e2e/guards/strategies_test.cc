// Gradual publishes, and the strategy that makes every route to all clients one.

#include "serin/v1/search.pb.h"
#include "tests/e2e/apollo/zip_file.h"
#include "tests/e2e/guards/guard_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

// Two watching clients, a release with pool=8, and a strategy that has the app's id.
class StrategyTest : public GuardTest {
 protected:
  void SetUp() override {
    GuardTest::SetUp();
    Release({{"pool", "8"}, {"old", "1"}});
    one_ = &Connect("id: 'one'");
    other_ = &Connect("id: 'other'");
    AwaitListed("\"one\"", app() + "/dev");
    AwaitListed("\"other\"", app() + "/dev");
    Out("serin strategy create shop --steps 50 --bake 1s --liveness-only");
  }

  void TearDown() override {
    Out("serin env update dev --strategy ''");
    GuardTest::TearDown();
  }

  void Adopt(const std::string& options = "") const {
    Out("serin strategy update shop " + options + "; serin env update dev --strategy shop");
  }

  std::string RolloutNumber(int number) const {
    return absl::StrCat("apps/", app(), "/envs/dev/rollouts/", number);
  }

  // That the first rollout gave the value to one client before the other, and promoted it.
  void ExpectRolledOut(const std::string& pool) const {
    const v1::Rollout rollout = AwaitEnd(RolloutNumber(1));
    EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_SUCCEEDED) << rollout.message();
    EXPECT_EQ(rollout.strategy(), "strategies/" + app());
    EXPECT_EQ(std::ranges::find_if(rollout.stages(), &v1::Rollout::Stage::has_verdict)
                  ->verdict()
                  .on_branch()
                  .clients(),
              1);
    one_->WaitFor("pool", pool);
    other_->WaitFor("pool", pool);
  }

  size_t CountRollouts() const { return Json("serin rollout list shop --json").size(); }

  const WatchClient* one_ = nullptr;
  const WatchClient* other_ = nullptr;
};

TEST_F(StrategyTest, OneCommandRollsADraftOutAndLeavesNoBranchOrEdit) {
  const Operator editor = User(v1::ROLE_EDITOR);
  editor.Import("# The connections.\npool=16\nnew=1\n");

  EXPECT_THAT(Out("serin publish shop/dev --gradual --liveness-only --dry-run"),
              HasSubstr("Would roll this out"));
  EXPECT_THAT(Refusal("serin publish shop/dev --gradual"), HasSubstr("--liveness-only"));
  EXPECT_EQ(CountRollouts(), 0);
  Out("serin publish shop/dev --gradual --steps 50 --bake 1s --liveness-only --wait -m why");

  EXPECT_EQ(other_->values(), (Values{{"pool", "16"}, {"new", "1"}}));
  EXPECT_EQ(History().front().message(), "why");
  EXPECT_TRUE(Publish().unchanged());
  EXPECT_THAT(Out("serin export shop/dev"), HasSubstr("# The connections."));
  EXPECT_EQ(Json("serin branch list shop/dev --json").size(), 0);
  const auto changes = Must(
      Call<v1::ListKeyChangesResponse, v1::ListKeyChangesRequest>("parent: '$ns' key: 'pool'"));
  EXPECT_EQ(changes.changes().at(0).editor(), NameOf(editor));
}

TEST_F(StrategyTest, APlainPublishRunsItAndASecondWaitsItsTurn) {
  Adopt("--bake 1h");

  const v1::ReleaseOutcome outcome = Release({{"pool", "16"}});

  EXPECT_EQ(outcome.rollout(), RolloutNumber(1));
  EXPECT_THAT(outcome.changes().modified(), ElementsAre("pool"));
  EXPECT_THAT(History(), SizeIs(1));
  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns'"), FailsWith(reasons::kRolloutInProgress));
  Out("serin rollout abort shop/dev 1");
  EXPECT_THAT(Refusal("serin rollout retry shop/dev 1"), HasSubstr("publish that again"));
  EXPECT_EQ(DraftValues().at("pool"), "16");
  EXPECT_THAT(Refusal("serin strategy delete shop --yes"), HasSubstr("environment \"dev\""));
}

TEST_F(StrategyTest, AnApprovedRequestRunsItAndShowsTheWholeChange) {
  RequireApprovals(1);
  Set({{"pool", "16"}});
  const v1::ChangeRequest from_before = Open();
  Adopt();
  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns'"), FailsWith(reasons::kApprovalRequired));
  const v1::ChangeRequest request = Open();
  EXPECT_EQ(request.effects().at(0).diff().changes().at(0).new_value(), "16");
  EXPECT_THAT(request.warnings(), Contains(HasSubstr("go out by strategy")));
  Set({{"pool", "unreviewed"}});

  Approve(from_before);

  ExpectRolledOut("16");
  EXPECT_EQ(DraftValues().at("pool"), "unreviewed");
}

TEST_F(StrategyTest, StepsThatARequestAsksForArePartOfWhatIsApproved) {
  RequireApprovals(1);
  Set({{"pool", "16"}});

  const auto request = Open(
      "publish { name: '$ns' gradual { percents: 50 bake { seconds: 1 } liveness_only: true } }");

  EXPECT_THAT(request.effects().at(0).detail(), HasSubstr("percent: 50"));
  EXPECT_EQ(Approve(request).state(), v1::ChangeRequest::STATE_APPLIED);
  EXPECT_EQ(AwaitEnd(RolloutNumber(1)).status(), v1::Rollout::STATUS_SUCCEEDED);
}

TEST_F(StrategyTest, AScheduleRunsItAndItsRevertGoesAtOnce) {
  Adopt();
  Set({{"pool", "16"}});

  const auto request =
      Open(kPublish, "revert_after { seconds: 8 } schedule_time " + After(absl::Seconds(1)));

  ExpectRolledOut("16");
  AwaitState(request, v1::ChangeRequest::STATE_REVERTED);
  EXPECT_EQ(Served().at("pool"), "8");
  EXPECT_EQ(CountRollouts(), 1);
}

TEST_F(StrategyTest, ARevertAbortsARolloutThatIsStillGoing) {
  Adopt("--bake 1h");
  Set({{"pool", "16"}});

  Open(kPublish, "revert_after { seconds: 1 }");

  EXPECT_EQ(AwaitEnd(RolloutNumber(1)).status(), v1::Rollout::STATUS_CANCELED);
  EXPECT_EQ(DraftValues().at("pool"), "8");
}

TEST_F(StrategyTest, ADiscardedDraftFollowsThePromotionAndAnEditStays) {
  Out("echo 'stages: [type: approval, {type: gray, percent: 50}, type: promote]' | serin pipeline "
      "save shop - own");
  Out("serin set shop/dev pool=16 new=1; serin publish shop/dev --pipeline own");

  Out("serin discard shop/dev --yes");
  EXPECT_THAT(Notes("serin publish shop/dev"), HasSubstr("still going out by rollout 1"));
  Set({{"new", "2"}});
  WaitUntil("it asks", [&] {
    return Try<v1::JudgeRolloutRequest>("decision: DECISION_APPROVE name: '" + RolloutNumber(1) +
                                        "'")
        .ok();
  });

  EXPECT_EQ(AwaitEnd(RolloutNumber(1)).status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_EQ(Served().at("pool"), "16");
  EXPECT_EQ(DraftValues(), (Values{{"pool", "16"}, {"new", "2"}, {"old", "1"}}));
}

TEST_F(StrategyTest, NoPublishGivesEveryoneTheChangeThatIsBeingTried) {
  CreateNamespace("db");
  Out("serin set shop/dev pool=16; serin unset shop/dev old");
  RequireApprovals(1);
  const v1::ChangeRequest earlier = Open();
  Approve(
      Open("publish { name: '$ns' gradual { percents: 50 bake { seconds: 3600 } liveness_only: "
           "true } }"));
  EXPECT_THAT(Approve(earlier).message(), HasSubstr("to every client at once"));
  RequireApprovals(0);
  const auto refused = FailsWith(reasons::kRolloutInProgress, "rollout 1");

  EXPECT_THAT(Refusal("serin publish shop/dev"), AllOf(HasSubstr("\"pool\""), HasSubstr("abort")));
  Set({{"other", "1"}});
  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns' force: true"), refused);
  EXPECT_THAT(
      Try<v1::PublishRequest>("name: '" + Name("dev/default/db") + "' others { name: '$ns' }"),
      refused);
  EXPECT_THAT(TryOpen(*this), refused);
  EXPECT_THAT(
      Out(absl::StrCat(
          R"(curl -sS --noproxy '*' -H "Authorization: $SERIN_TOKEN" -H 'Content-Type: application/json' )",
          R"(-d '{"releaseTitle":"t","releasedBy":"admin"}' http://)", portal().http_address(),
          "/openapi/v1/envs/DEV/apps/shop/clusters/default/namespaces/application/releases")),
      HasSubstr("to every client at once"));
  EXPECT_THAT(TryOpen(*this, kPublish, "emergency: true"), refused);
  EXPECT_THAT(TryOpen(*this, kPublish, "schedule_time " + After(absl::Hours(1))), refused);
  Set({{"pool", "8"}});
  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns'"),
              FailsWith(reasons::kRolloutInProgress, "\"old\""));

  Release({{"old", "1"}});
  Out("serin rollout abort shop/dev 1");
  AwaitEnd(RolloutNumber(1));
  EXPECT_EQ(Served(), (Values{{"pool", "8"}, {"old", "1"}, {"other", "1"}}));
}

TEST_F(StrategyTest, NorDoesAPublishOfAFileThatStillHasIt) {
  struct Case {
    const char* ns;
    const char* live;
    const char* tried;
    const char* with_it;
    const char* without_it;
  };
  for (const Case& file :
       {Case{"scalar.yaml", "a: 1\nb: 1\n", "a: 2\nb: 1\n", "a: 2\nb: 2\n", "a: 3\nb: 2\n"},
        Case{"list.yaml", "a: [1]\nb: 1\n", "a: [1, 2]\nb: 1\n", "a: [1, 2, 3]\nb: 1\n",
             "a: [1]\nb: 2\n"},
        Case{"lines.txt", "a\n-\n-\nb\n", "A\n-\n-\nb\n", "A!\n-\n-\nb\n", "a\n-\n-\nB\n"}}) {
    SCOPED_TRACE(file.ns);
    const std::string place = absl::StrCat("dev/default/", file.ns);
    CreateNamespace(file.ns);
    Import(file.live, place);
    Publish(place);
    Connect("id: 'reader'", {file.ns});
    AwaitListed("\"reader\"", app() + "/" + place);
    Import(file.tried, place);
    const std::string rollout =
        ForThisApp(Json("serin publish shop/" + place +
                        " --gradual --steps 100 --bake 1h --liveness-only --json")
                       .at("rollout"));

    for (const char* text : {file.tried, file.with_it}) {
      Import(text, place);
      EXPECT_THAT(Try<v1::PublishRequest>("name: '" + Name(place) + "'"),
                  FailsWith(reasons::kRolloutInProgress));
    }
    Import(file.without_it, place);
    EXPECT_FALSE(Publish(place).unchanged());
    Try<v1::AbortRolloutRequest>("name: '" + rollout + "'").IgnoreError();
  }
}

TEST_F(StrategyTest, ASecretThatHasGoneOutIsNoLongerAnEdit) {
  Out("echo hunter2 | serin secret set shop/dev password");
  Out("echo 'stages: [{type: promote, force: true}]' | serin pipeline save shop - own");

  Out("serin publish shop/dev --pipeline own --force");

  EXPECT_EQ(AwaitEnd(RolloutNumber(1)).status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_TRUE(Publish().unchanged());
}

TEST_F(StrategyTest, ARollbackDuringARolloutMustSayWhichChangeItMeans) {
  Release({{"old", "2"}});
  Adopt("--bake 1h");
  Release({{"pool", "16"}});

  EXPECT_THAT(Refusal("serin rollback shop/dev"), HasSubstr("abort that to take it back"));
  EXPECT_THAT(Refusal("serin rollback shop/dev --from 2"), HasSubstr("abort that"));
  Out("serin rollback shop/dev --to 1");

  other_->WaitFor("old", "1");
  Out("serin rollout abort shop/dev 1");
}

TEST_F(StrategyTest, AnEmergencyFixOfTheSameKeyEndsTheRolloutEvenInAPause) {
  Adopt("--steps 100 --bake 1h");
  for (const std::string pause : {"true", "serin rollout pause shop/dev"}) {
    const std::string rollout = Release({{"pool", "666"}}).rollout();
    one_->WaitFor("pool", "666");
    Out(pause);

    const std::string fix = absl::StrCat(pause.size());
    Out("serin set shop/dev pool=" + fix + "; serin publish shop/dev --emergency --reason down");

    EXPECT_THAT(AwaitEnd(rollout).message(), HasSubstr("has changed \"pool\""));
    one_->WaitFor("pool", fix);
  }
}

TEST_F(StrategyTest, APublishThatNoClientCouldJudgeIsRefused) {
  StartGray({{"old", "2"}}, "percent: 100");
  Adopt();
  one_->WaitFor("old", "2");
  other_->WaitFor("old", "2");
  Set({{"pool", "16"}});

  WaitUntil("both are known to be on the branch",
            [&] { return Json("serin clients shop/dev@gray --json").size() == 2; });

  EXPECT_THAT(Refusal("serin publish shop/dev"), HasSubstr("is on another branch"));
}

TEST_F(StrategyTest, APromotionRunsIt) {
  Adopt();
  CreateBranch();
  EXPECT_THAT(Release({{"pool", "16"}}, "@gray").rollout(), IsEmpty());

  EXPECT_THAT(Out("serin branch promote shop/dev@gray --wait"), HasSubstr("step by step"));

  ExpectRolledOut("16");
}

TEST_F(StrategyTest, SoDoesAMergeThatKeepsItsBranchOrEndsIt) {
  Adopt();
  CreateBranch();
  Set({{"pool", "16"}}, "@gray");
  Must(Try<v1::MergeBranchRequest>("keep_branch: true name: '" + Name("@gray") + "'"));
  ExpectRolledOut("16");

  Set({{"pool", "32"}}, "@gray");
  const auto outcome =
      Must(Call<v1::ReleaseOutcome, v1::MergeBranchRequest>("name: '" + Name("@gray") + "'"));

  EXPECT_EQ(AwaitEnd(outcome.rollout()).status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_EQ(Served().at("pool"), "32");
  EXPECT_EQ(Json("serin branch list shop/dev --json").size(), 0);
}

TEST_F(StrategyTest, SoDoesTheOpenApiWhichAnswersWithTheRolloutsRelease) {
  Adopt();
  Set({{"pool", "16"}});

  const nlohmann::json release = Json(absl::StrCat(
      R"(curl -sS --noproxy '*' -H "Authorization: $SERIN_TOKEN" -H 'Content-Type: application/json' )",
      R"(-d '{"releaseTitle":"t","releasedBy":"admin"}' http://)", portal().http_address(),
      "/openapi/v1/envs/DEV/apps/shop/clusters/default/namespaces/application/releases"));

  EXPECT_EQ(release.at("configurations"), (nlohmann::json{{"pool", "16"}, {"old", "1"}}));
  ExpectRolledOut("16");
}

TEST_F(StrategyTest, SoDoesTheFirstReleaseOfAClusterThatHasClients) {
  Adopt();
  CreateCluster("eu");
  const WatchClient& local = Connect("id: 'local' cluster: 'eu'");
  AwaitListed("\"local\"", app() + "/dev/eu");

  const v1::ReleaseOutcome outcome = Release({{"pool", "2"}}, "dev/eu");

  EXPECT_EQ(AwaitEnd(outcome.rollout()).status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_THAT(local.ValuesSeen("pool"), ElementsAre("8", "2"));
  EXPECT_THAT(one_->ValuesSeen("pool"), ElementsAre("8"));
}

TEST_F(StrategyTest, SoDoesAFirstReleaseThatOtherClustersOrAppsWouldRead) {
  Adopt();
  Out("serin app create shop-infra; serin namespace create shop-infra shop-common --public");
  const WatchClient& client =
      Connect("id: 'far' cluster: 'eu' data_center: 'paris'", {app() + "-common"});
  AwaitListed("\"far\"", app() + "-infra/dev/default/" + app() + "-common");
  const auto publish = [&](const std::string& owner, const std::string& cluster) {
    const std::string target = absl::StrCat(owner, "/dev/", cluster, "/shop-common");
    const std::string from = absl::StrCat(owner == "shop" ? "own-" : "public-", cluster);
    EXPECT_THAT(Out(absl::StrCat("serin set ", target, " from=", from, "; serin publish ", target,
                                 " --wait")),
                HasSubstr("step by step"));
    client.WaitFor("from", from);
  };

  publish("shop-infra", "default");
  Out("serin namespace override shop/dev shop-common");
  publish("shop", "default");
  Out("serin cluster create shop/dev paris; serin namespace override shop/dev/paris shop-common");
  publish("shop", "paris");
}

TEST_F(StrategyTest, ANamespaceThatItsClientsReadElsewhereGoesAtOnce) {
  CreateCluster("paris");
  CreateNamespace("local");
  Release({{"a", "1"}}, "dev/default/local");
  Release({{"a", "2"}}, "dev/paris/local");
  Connect("id: 'near' data_center: 'paris'", {"local"});
  AwaitListed("\"near\"", app() + "/dev/paris/local");
  Adopt();

  EXPECT_THAT(Release({{"a", "3"}}, "dev/default/local").rollout(), IsEmpty());
}

TEST_F(StrategyTest, ABranchForEveryoneIsNoWayRoundIt) {
  CreateBranch();
  Release({{"pool", "16"}}, "@gray");
  const auto set_rules = [&](const std::string& rules) {
    return Try<v1::SetBranchRulesRequest>("name: '" + Name("@gray") + "' " + rules);
  };
  Adopt();

  for (const char* everyone : {"percent: 100", "app: '$app' percent: 100", "ips: '127.0.0.0/8'",
                               "client_ids: ['one', 'other']"}) {
    EXPECT_THAT(set_rules(absl::StrCat("rules { ", everyone, " }")),
                FailsWith(reasons::kRolloutNeeded));
  }
  EXPECT_EQ(Served().at("pool"), "8");
  Out("serin branch rules shop/dev@gray --percent 100 --emergency --reason down");
  other_->WaitFor("pool", "16");
  Set({{"pool", "32"}}, "@gray");
  EXPECT_THAT(Refusal("serin publish shop/dev@gray"), HasSubstr("fewer clients"));
  Must(set_rules("rules { client_ids: 'one' }"));
  Out("serin publish shop/dev@gray");
  one_->WaitFor("pool", "32");
  EXPECT_THAT(other_->ValuesSeen("pool"), Not(Contains("32")));
}

TEST_F(StrategyTest, NorIsAFirstStepThatMayBeEveryone) {
  CreateBranch();
  Release({{"pool", "16"}}, "@gray");
  Adopt();
  const auto start = [](const std::string& whom) {
    return "echo 'stages: [{type: gray, " + whom +
           "}]' | serin rollout start shop/dev@gray --file -";
  };

  for (const char* whom : {"percent: 51", "ips: [127.0.0.0/8]"})
    EXPECT_THAT(Refusal(start(whom)), HasSubstr("needs a healthGate before"));
  EXPECT_THAT(Refusal("serin rollout start shop/dev@gray --steps 99"), HasSubstr("50% at most"));
  Out(start("clientIds: [one]") + " --wait");
  one_->WaitFor("pool", "16");
  EXPECT_EQ(other_->values().at("pool"), "8");

  Out(start("percent: 100") + " --emergency --reason down");
  other_->WaitFor("pool", "16");
}

TEST_F(StrategyTest, RollbacksEmergenciesAndUnwatchedNamespacesGoAtOnce) {
  Adopt("--bake 1h");
  CreateNamespace("unread");
  const std::string urgent =
      "name: '$ns' change_options { reason: 'down' if_blocked: IF_BLOCKED_EMERGENCY }";

  Release({{"a", "1"}}, "dev/default/unread");
  Out("serin set shop/dev pool=16; serin publish shop/dev --emergency --reason down");
  EXPECT_EQ(Served().at("pool"), "16");
  Set({{"pool", "32"}});
  Must(Try<v1::PublishRequest>(urgent));
  EXPECT_EQ(Served().at("pool"), "32");
  Rollback("", 1);
  EXPECT_EQ(Served().at("pool"), "8");

  EXPECT_EQ(CountRollouts(), 0);
  EXPECT_THAT(Audited("kind: KIND_EMERGENCY"), Not(IsEmpty()));
  Set({{"pool", "64"}});
  const Operator releaser = User(v1::ROLE_RELEASER);
  EXPECT_THAT(Must(releaser.Call<v1::ReleaseOutcome, v1::PublishRequest>(urgent)).rollout(),
              Not(IsEmpty()));
  Out("serin rollout abort shop/dev 1");
}

TEST_F(StrategyTest, AMigrationGoesAtOnce) {
  Adopt("--bake 1h");
  WriteZip(scratch() / "export.zip",
           {{ForThisApp("ada/shop/DEV/shop+default+application.properties"),
             R"([{"key": "pool", "value": "16"}])"}});

  Out("serin migrate apollo export.zip --publish --overwrite");

  EXPECT_EQ(Served().at("pool"), "16");
  EXPECT_EQ(CountRollouts(), 0);
}

TEST_F(StrategyTest, NamespacesWithClientsCannotBePublishedTogether) {
  Adopt();
  CreateNamespace("unread");
  Set({{"a", "1"}}, "dev/default/unread");
  Set({{"pool", "16"}});

  EXPECT_THAT(Refusal("serin publish shop/dev/default/unread shop/dev"),
              HasSubstr("a rollout is for one namespace"));

  EXPECT_THAT(History("dev/default/unread"), IsEmpty());
}

TEST_F(StrategyTest, WithoutLivenessOnlyItRefusesWhatNothingWouldCheck) {
  Adopt("--reset");
  Set({{"pool", "16"}});

  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns'"), FailsWith(reasons::kGateNeeded));
  const auto scheduled = Open(kPublish, "schedule_time " + After(absl::Hours(1)));
  EXPECT_THAT(scheduled.warnings(), Contains(HasSubstr("as things stand, it would fail")));
}

TEST_F(StrategyTest, WaitingForARequestFollowsItsRollout) {
  Adopt("--bake 1h");
  Set({{"pool", "16"}});
  const auto request = Open(kPublish, "schedule_time " + After(absl::Seconds(1)));
  AwaitState(request, v1::ChangeRequest::STATE_APPLIED);
  Out("serin rollout abort shop/dev 1");

  const std::string number = request.name().substr(request.name().rfind('/') + 1);
  EXPECT_THAT(Refusal("serin request show shop " + number + " --wait >/dev/null"),
              HasSubstr("aborted"));
}

TEST_F(StrategyTest, ItsGatesAndPipelinesAreSharedByAllApps) {
  HttpReceiver check;
  check.AnswerWith(500);
  EXPECT_THAT(Refusal("serin strategy update shop --gate shop"), HasSubstr("shared gate shop"));
  Out("serin endpoint create shop " + check.url() + "; serin gate create '*' shop --webhook shop");
  EXPECT_THAT(User(v1::ROLE_OWNER).Try<v1::DeleteGateRequest>("name: 'gates/$app'"),
              FailsWith(reasons::kPermissionDenied));
  Adopt("--gate shop");
  EXPECT_THAT(Refusal("serin gate delete '*' shop --yes"), HasSubstr("used by strategy shop"));

  const HttpReceiver lenient;
  Out("serin endpoint create shop-own " + lenient.url() +
      "; serin gate create shop shop --webhook shop-own");
  EXPECT_THAT(AwaitEnd(Release({{"pool", "16"}}).rollout()).message(), HasSubstr("HTTP 500"));
  Out("echo 'stages: [type: promote, type: healthGate]' | serin pipeline save shop - shop");
  EXPECT_THAT(Refusal("serin publish shop/dev --pipeline shop"), HasSubstr("needs a healthGate"));
  Out("echo 'stages: [type: healthGate, type: promote]' | serin pipeline save shop - shop");
  EXPECT_THAT(Refusal("serin publish shop/dev --pipeline shop"), HasSubstr("to ask its gate"));

  Out("echo 'stages: [type: approval]' | serin pipeline save '*' - shop");
  EXPECT_THAT(Refusal("serin strategy update shop --pipeline shop"), HasSubstr("no promote stage"));
  Out("echo 'stages: [type: promote]' | serin pipeline save '*' - shop");
  Adopt("--pipeline shop");
  EXPECT_THAT(Refusal("serin publish shop/dev --ignore latency"), HasSubstr("takes no steps"));
  EXPECT_THAT(Refusal("serin publish shop/dev --pipeline shop"), HasSubstr("only its strategy's"));
  const v1::Rollout rollout = AwaitEnd(Publish().rollout());
  EXPECT_EQ(rollout.pipeline(), "pipelines/" + app());
  EXPECT_EQ(Served().at("pool"), "16");
}

}  // namespace
}  // namespace serin::test
