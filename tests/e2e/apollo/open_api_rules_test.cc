// The Open API is held to the same permissions, guard rails and audit as any call.

#include "tests/e2e/apollo/apollo_test.h"
#include "tests/support/concurrently.h"
#include "tests/support/manual.h"

namespace serin::test {
namespace {

class OpenApiRulesTest : public ApolloMoveTest {
 protected:
  static constexpr const char* kBody =
      "{'releaseTitle':'t','releasedBy':'admin','grayDelKeys':['other']}";
  static constexpr const char* kUrgent =
      "{'releaseTitle':'down','releasedBy':'admin','isEmergencyPublish':true}";

  void SetUp() override {
    ApolloMoveTest::SetUp();
    Release({{"pool", "0"}, {"other", "1"}});
    Release({{"pool", "2"}});
    Release({{"pool", "3"}});
    StartGray({{"pool", "5"}}, "labels: 'canary'");
    Set({{"pool", "0"}}, "@gray");
  }

  void ExpectEveryWayOutIsStopped(const Reason& reason) {
    const int64_t revision = LatestRevision();
    const auto expect_stopped = [&](const std::string& request, const std::string& body) {
      const CurlAnswer answer = Ask(request, body);
      EXPECT_EQ(answer.status, 400) << request;
      EXPECT_EQ(answer.At("/reason"), reason.name) << request;
    };
    for (const char* route :
         {"releases", "gray-del-releases", "merge", "merge?deleteBranch=false"}) {
      expect_stopped(absl::StrCat("POST $N/branches/gray/", route), kBody);
    }
    EXPECT_EQ(DraftValues("@gray"), (Values{{"pool", "0"}}));
    expect_stopped(
        absl::StrCat("PUT envs/DEV/releases/", History().front().id(),
                     "/rollback?operator=admin&force=true&toReleaseId=", History().back().id()),
        "");
    Set({{"pool", "0"}});
    expect_stopped("POST $N/releases?force=true", kBody);
    if (reason.name != std::string(reasons::kSchemaViolation.name)) {
      expect_stopped("PUT $N/branches/gray/rules?operator=admin",
                     "{'ruleItems':[{'clientAppId':'shop','clientIpList':['*']}]}");
      expect_stopped("DELETE apps/shop?operator=admin&force=true", "");
    }
    EXPECT_EQ(LatestRevision(), revision);
  }
};

TEST_F(OpenApiRulesTest, NoRouteGetsPastApprovals) {
  RequireApprovals(1);
  ExpectEveryWayOutIsStopped(reasons::kApprovalRequired);
}

TEST_F(OpenApiRulesTest, NoRouteGetsPastAFreeze) {
  Freeze();
  ExpectEveryWayOutIsStopped(reasons::kFrozen);
}

TEST_F(OpenApiRulesTest, NoRouteGetsPastASchema) {
  Must(TrySchema("properties: {pool: {minimum: 1}}"));
  ExpectEveryWayOutIsStopped(reasons::kSchemaViolation);
}

TEST_F(OpenApiRulesTest, AnEmergencyTakesItsRoleOnlyWhereSomethingIsInTheWay) {
  const std::string releaser = NewUser(v1::ROLE_RELEASER);
  EXPECT_EQ(Ask("POST $N/releases", kUrgent, releaser).status, 200);
  EXPECT_THAT(Audited("kind: KIND_EMERGENCY"), IsEmpty());

  RequireApprovals(1);
  EXPECT_EQ(Ask("POST $N/branches/gray/merge", kUrgent, releaser).status, 403);
  EXPECT_EQ(Ask("POST $N/branches/gray/merge", kUrgent, NewUser(v1::ROLE_RESPONDER)).status, 200);
  EXPECT_EQ(Served().at("pool"), "0");
  EXPECT_EQ(Audited("kind: KIND_EMERGENCY").at(0).message(), "down");
}

TEST_F(OpenApiRulesTest, ARequestToMergeShipsNoLaterEdit) {
  RequireApprovals(1);
  const v1::ChangeRequest request = Open("merge_branch { name: '$ns/branches/gray' }");
  Set({{"pool", "unreviewed"}}, "@gray");

  EXPECT_FALSE(Approve(request).has_apply_time());
  EXPECT_EQ(Served().at("pool"), "3");
}

TEST_F(OpenApiRulesTest, TheOperatorIsRecordedBesideTheTokensOwnerAndGetsNoRightsAndNoVote) {
  const std::string editor = NewUser(v1::ROLE_EDITOR);
  EXPECT_EQ(Ask("POST $N/releases", kBody, editor).status, 403);
  EXPECT_EQ(Audited("kind: KIND_REFUSAL").at(0).on_behalf_of(), "admin");
  EXPECT_EQ(Ask("POST $N/branches/gray/gray-del-releases", kBody, editor).status, 403);
  EXPECT_EQ(DraftValues("@gray"), (Values{{"pool", "0"}}));

  EXPECT_EQ(
      Ask("POST $N/items", "{'key':'k','value':'v','dataChangeCreatedBy':'ADMIN'}", editor).status,
      200);
  const v1::AuditEvent event = Audited().at(0);
  EXPECT_EQ(event.actor(), NameOf(As(editor)));
  EXPECT_EQ(event.on_behalf_of(), "admin");
  EXPECT_THAT(Out("serin audit list shop"), HasSubstr(" for admin"));

  RequireApprovals(1);
  const v1::ChangeRequest request = Must(TryOpen(User(v1::ROLE_RELEASER)));
  EXPECT_THAT(ActOn<v1::ApproveChangeRequestRequest>(request, *this),
              FailsWith(reasons::kOwnChange));
}

TEST_F(OpenApiRulesTest, SecretsAreHiddenAndNamedBranchesAreNotSeen) {
  Out("echo hunter2 | serin secret set shop/dev password; serin branch abandon shop/dev@gray");
  StartGray({{"pool", "6"}}, "percent: 1", "@named");

  for (const nlohmann::json& answer :
       {Answer("POST $N/releases", kBody), Answer("GET $N"), Answer("GET $N/items/password")}) {
    EXPECT_THAT(answer.dump(), AllOf(HasSubstr("<secret hidden>"), Not(HasSubstr("hunter2"))));
  }
  EXPECT_EQ(Ask("GET $N/branches").body, "");
  EXPECT_EQ(Ask("DELETE $N/branches/named?operator=admin").status, 404);
}

TEST_F(OpenApiRulesTest, OfManyWhoCreateOneKeyAtOnceOnlyOneSucceeds) {
  const auto statuses = Concurrently(8, [&](int i) {
    return Ask("POST $N/items",
               absl::StrCat("{'key':'k','value':", i, ",'dataChangeCreatedBy':'admin'}"))
        .status;
  });
  EXPECT_EQ(std::ranges::count(statuses, 200), 1);
  EXPECT_EQ(std::ranges::count(statuses, 400), 7);
}

TEST_F(OpenApiRulesTest, ATokenPastItsRateGets429UntilTheNextSecond) {
  const std::string token = Json("serin token create shop --open-api-rate 1 --json").at("secret");
  CurlAnswer answer;
  WaitUntil("it is refused", [&] { return (answer = Ask("GET envs", "", token)).status == 429; });

  EXPECT_EQ(answer.At("/error"), "Too Many Requests");
  EXPECT_EQ(Ask("GET envs").status, 200);
  WaitUntil("it is let in again", [&] { return Ask("GET envs", "", token).status == 200; });
}

TEST_F(OpenApiRulesTest, TheManualsExampleRuns) {
  const Outcome outcome =
      Bash(absl::StrReplaceAll(ScriptThatChecks(CodeIn("docs/migrate/apollo-open-api.md", "sh")),
                               {{"shop", app()}, {"pool", "size"}}));
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
}

TEST_F(OpenApiRulesTest, AFileIsOneItemAndAPathInItIsRefusedWithoutAWrite) {
  const std::string place = "dev/default/db.yml";
  const std::string items = "envs/DEV/apps/" + app() + "/clusters/default/namespaces/db.yml/items";
  CreateNamespace("db.yml");
  EXPECT_EQ(
      Ask("POST " + items, "{'key':'content','value':'a: 1','dataChangeCreatedBy':'admin'}").status,
      200);
  EXPECT_EQ(Ask("POST " + items, "{'key':'b','value':'2','dataChangeCreatedBy':'admin'}").status,
            400);
  EXPECT_EQ(DraftValues(place), (Values{{"content", "a: 1"}}));
}

}  // namespace
}  // namespace serin::test
