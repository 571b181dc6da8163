// Which of the refusals that `force` overrides are made by the Open API, and when.

#include "tests/e2e/apollo/apollo_test.h"

namespace serin::test {
namespace {

class OpenApiGuardTest : public ApolloMoveTest {
 protected:
  static constexpr const char* kRelease = "{'releaseTitle':'t','releasedBy':'admin'}";

  static Values Keys(int count) {
    Values values;
    for (int i = 0; i < count; ++i) values[absl::StrCat("k", i)] = "1";
    return values;
  }

  void Guard(bool is_on) const {
    Out(absl::StrCat("serin app update shop --guard-open-api ", is_on ? "true" : "false"));
  }

  void ExpectRefusedOnlyIfGuarded(const Reason& reason, const std::string& request,
                                  const std::string& body = kRelease) const {
    Guard(true);
    EXPECT_EQ(Ask(request, body).At("/reason"), reason.name) << request;
    Guard(false);
    Answer(request, body);
  }

  void AwaitApolloClient(const std::string& cluster, const std::string& ns) const {
    WaitUntil("it is seen", [&] {
      HttpGet(replica(), absl::StrCat("/configs/", app(), "/", cluster, "/", ns));
      return !Json(absl::StrCat("serin clients shop/dev/", cluster, "/", ns, " --json")).empty();
    });
  }
};

TEST_F(OpenApiGuardTest, EachRouteThatReleasesMakesADrasticChangeUnlessTheAppIsGuarded) {
  const int64_t small = Release(Keys(20)).release().id();
  Set(Keys(45));
  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns'"), FailsWith(reasons::kDrasticChange));
  ExpectRefusedOnlyIfGuarded(reasons::kDrasticChange, "POST $N/releases");

  CreateBranch();
  Set(Keys(100), "@gray");
  ExpectRefusedOnlyIfGuarded(reasons::kDrasticChange, "POST $N/branches/gray/releases");
  ExpectRefusedOnlyIfGuarded(reasons::kDrasticChange, "POST $N/branches/gray/merge");
  EXPECT_THAT(Served(), SizeIs(100));

  ExpectRefusedOnlyIfGuarded(reasons::kDrasticChange,
                             absl::StrCat("PUT envs/DEV/releases/", History().front().id(),
                                          "/rollback?operator=admin&toReleaseId=", small),
                             "");
  EXPECT_THAT(Served(), SizeIs(20));

  CreateBranch();
  nlohmann::json deletion = nlohmann::json::parse(Expanded(kRelease));
  for (const auto& [key, value] : Keys(20)) deletion["grayDelKeys"].push_back(key);
  ExpectRefusedOnlyIfGuarded(reasons::kDrasticChange, "POST $N/branches/gray/gray-del-releases",
                             deletion.dump());

  Guard(true);
  EXPECT_THAT(Answer("POST $N/releases?force=true", kRelease).at("configurations"), SizeIs(100));
}

TEST_F(OpenApiGuardTest, SoDoesAnEmergency) {
  Release(Keys(20));
  Set(Keys(45));
  RequireApprovals(1);

  EXPECT_EQ(Ask("POST $N/releases", kRelease).At("/reason"), reasons::kApprovalRequired.name);
  ExpectRefusedOnlyIfGuarded(reasons::kDrasticChange, "POST $N/releases",
                             "{'releaseTitle':'t','releasedBy':'admin','isEmergencyPublish':true}");
  EXPECT_THAT(Served(), SizeIs(45));
}

TEST_F(OpenApiGuardTest, ADrasticChangeStillGoesOutByTheStrategyAndMustFitTheSchema) {
  Release(Keys(20));
  for (const std::string id : {"one", "other"}) {
    Connect("id: '" + id + "'");
    AwaitListed("\"" + id + "\"", app() + "/dev");
  }
  Set(Keys(45));
  Must(TrySchema(R"({"properties":{"k44":{"enum":["1"]}}})"));
  Set({{"k44", "2"}});
  EXPECT_EQ(Ask("POST $N/releases", kRelease).At("/reason"), reasons::kSchemaViolation.name);

  Set({{"k44", "1"}});
  Out("serin strategy create shop --steps 50 --bake 1s --liveness-only;"
      "serin env update dev --strategy shop");
  const CurlAnswer answer = Ask("POST $N/releases", kRelease);
  Out("serin env update dev --strategy ''");

  ASSERT_EQ(answer.status, 200) << answer.body;
  EXPECT_EQ(AwaitEnd("apps/" + app() + "/envs/dev/rollouts/1").status(),
            v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_THAT(Served(), SizeIs(45));
}

TEST_F(OpenApiGuardTest, LiveClientsStopAFileOrADeletionOnlyIfTheAppIsGuarded) {
  CreateCluster("eu");
  CreateNamespace("db.yml");
  for (const char* cluster : {"default", "eu"}) {
    Release({{"content", "a: 1"}}, absl::StrCat("dev/", cluster, "/db.yml"));
    AwaitApolloClient(cluster, "db.yml");
  }
  Import("a: !vault x", "dev/default/db.yml");

  ExpectRefusedOnlyIfGuarded(reasons::kInUse, "POST $C/namespaces/db.yml/releases");
  ExpectRefusedOnlyIfGuarded(reasons::kInUse,
                             "DELETE envs/DEV/apps/shop/clusters/eu?operator=admin", "");
  ExpectRefusedOnlyIfGuarded(reasons::kInUse, "DELETE apps/shop?operator=admin", "");
}

TEST_F(OpenApiGuardTest, AnotherAppsLiveClientsAlwaysStopAFileOrADeletion) {
  const std::string ns = app() + ".mq.yml";
  const std::string reader = NewApp().app();
  CreateCluster("eu");
  CreatePublicNamespace(ns);
  for (const char* cluster : {"default", "eu"}) {
    Release({{"content", "a: 1"}}, absl::StrCat("dev/", cluster, "/", ns));
    WaitUntil("it is seen", [&] {
      HttpGet(replica(), absl::StrCat("/configs/", reader, "/", cluster, "/", ns));
      return !Json(absl::StrCat("serin clients shop/dev/", cluster, "/", ns, " --json")).empty();
    });
  }
  Import("a: !vault x", "dev/default/" + ns);

  EXPECT_THAT(Ask("POST $C/namespaces/" + ns + "/releases", kRelease).body,
              HasSubstr("cannot load this file"));
  for (const std::string path : {"envs/DEV/apps/shop/clusters/eu", "apps/shop"})
    EXPECT_THAT(Ask("DELETE " + path + "?operator=admin").body, HasSubstr("outside its app"))
        << path;
  Answer("DELETE apps/shop?operator=admin&force=true", "");
}

TEST_F(OpenApiGuardTest, ALockOutAndTheLossOfAnotherAppsOverrideAlwaysNeedForce) {
  Release(Keys(1));
  AwaitApolloClient("default", "application");
  Out("echo hunter2 | serin secret set shop/dev password");
  EXPECT_THAT(Ask("POST $N/releases", kRelease).body, HasSubstr("lock out live clients"));

  CreatePublicNamespace(app() + ".mq");
  NewApp().CreateOverride("dev/default/" + app() + ".mq");
  EXPECT_THAT(Ask("DELETE apps/shop?operator=admin").body, HasSubstr("other apps override"));
}

TEST_F(OpenApiGuardTest, OnlyAnOwnerSetsItAndItIsShownAuditedAndKept) {
  const std::string guard = "serin app update shop --guard-open-api true --token ";
  EXPECT_THAT(Out("serin app show shop"), HasSubstr("not guarded"));
  EXPECT_THAT(Refusal(guard + NewUser(v1::ROLE_RELEASER)), HasSubstr("owner"));
  EXPECT_THAT(Refusal("serin app update shop --guard-open-api maybe"), HasSubstr("true or false"));

  Out(guard + NewUser(v1::ROLE_OWNER));
  EXPECT_THAT(Out(absl::StrCat("serin audit show ", Audited().at(0).id())),
              ::testing::ContainsRegex("guard_?[oO]pen_?[aA]pi\": ?true"));

  Out("serin app update shop --description Storefront");
  Answer("PUT apps/shop?operator=admin", "{'appId':'shop','name':'Renamed'}");
  EXPECT_THAT(Out("serin app show shop"), ::testing::ContainsRegex("Open API: +guarded"));
}

}  // namespace
}  // namespace serin::test
