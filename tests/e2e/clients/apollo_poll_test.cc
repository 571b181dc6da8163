#include "tests/e2e/clients/apollo_test.h"

namespace serin::test {
namespace {

class ApolloPollTest : public ApolloTest {
 protected:
  NotificationIds Latest() const { return {{"application", LatestRevision()}}; }
};

TEST_F(ApolloPollTest, AnswersAtOnceWithOnlyWhatHasChanged) {
  CreateNamespace("Db");
  Release({{"timeout", "30"}});
  const int64_t seen = LatestRevision();
  Release({{"pool", "8"}}, "dev/default/db");

  const HttpResponse answer =
      Get(Notifications({{"application", seen}, {"DB.properties", -1}, {"unknown", -1}}));

  const nlohmann::json expected{
      {"namespaceName", "DB"},
      {"notificationId", LatestRevision()},
      {"messages", {{"details", {{app() + "+default+Db", LatestRevision()}}}}}};
  EXPECT_EQ(JsonIn(answer), nlohmann::json::array({expected}));
}

TEST_F(ApolloPollTest, EveryKindOfChangeWakesIt) {
  NotificationIds ids{{"application", -1}};
  for (const auto& change : std::vector<std::function<void()>>{
           [&] { Release({{"timeout", "30"}}); }, [&] { Release({{"timeout", "5"}}); },
           [&] { Rollback(); }, [&] { StartGray({{"timeout", "1"}}, "labels: 'canary'"); },
           [&] { SetRules({"percent: 10"}); }, [&] { Promote(); }}) {
    HttpClient poll = Held(Notifications(ids));
    change();
    EXPECT_GT(IdsIn(poll.Receive()).at("application"), ids.at("application"));
    ids = Latest();
  }
}

TEST_F(ApolloPollTest, WatchesTheClusterTheDataCentreAndThePublicOwner) {
  const Operator owner = NewApp();
  const std::string ns = owner.app() + ".db";
  const std::string client = "cluster=eu&dataCenter=us&appId=" + app();
  owner.CreateCluster("eu");
  owner.CreateCluster("us");
  owner.CreatePublicNamespace(ns);
  CreateOverride("dev/default/" + ns);

  nlohmann::json all;
  int64_t id = -1;
  for (const auto& [publisher, cluster] :
       {std::pair(owner, "default"), {owner, "us"}, {owner, "eu"}, {In(app()), "default"}}) {
    HttpClient poll = Held(Notifications({{ns, id}}, client));
    publisher.Release({{"from", cluster}}, absl::StrCat("dev/", cluster, "/", ns));
    id = LatestRevision();
    const nlohmann::json details{{absl::StrCat(publisher.app(), "+", cluster, "+", ns), id}};
    EXPECT_EQ(JsonIn(poll.Receive()).at(0).at("messages").at("details"), details);
    all.update(details);
  }
  EXPECT_EQ(JsonIn(Get(Notifications({{ns, -1}}, client))).at(0).at("messages").at("details"), all);
}

TEST_F(ApolloPollTest, AnotherClustersReleaseIsNoNews) {
  CreateCluster("eu");
  HttpClient poll = Held(Notifications({{"application", -1}}));
  Release({{"timeout", "5"}}, "dev/eu");
  Release({{"timeout", "30"}});
  EXPECT_EQ(IdsIn(poll.Receive()), Latest());
}

TEST_F(ApolloPollTest, BadPollsAre400) {
  const std::string route = "/notifications/v2?cluster=default&appId=" + app();
  EXPECT_THAT(Get(route), IsHttpError(400, "notifications must be JSON"));
  EXPECT_THAT(Get(route + "&notifications=%5B"), IsHttpError(400, "notifications must be JSON"));
  EXPECT_THAT(Get(Notifications({{"", -1}})), IsHttpError(400, "at least one valid namespace"));
  EXPECT_THAT(Get(Notifications({{"a", -1}}, "cluster=default")),
              IsHttpError(400, "appId is required"));
  EXPECT_THAT(Get(Notifications({{"a", -1}}, "appId=a")), IsHttpError(400, "cluster is required"));
  EXPECT_THAT(Get("/notifications?appId=a&cluster=default&notificationId=x"),
              IsHttpError(400, "not a whole number"));
}

TEST_F(ApolloPollTest, TakesFiveHundredNamespacesAndNoMore) {
  Release({{"timeout", "30"}});
  NotificationIds ids{{"application", -1}};
  while (ids.size() < 500) ids[absl::StrCat("some.namespace-", ids.size())] = -1;
  EXPECT_EQ(IdsIn(Get(Notifications(ids))), Latest());
  ids["one-more"] = -1;
  EXPECT_THAT(Get(Notifications(ids)), IsHttpError(400, "500"));
}

TEST_F(ApolloPollTest, TheOldRouteAnswersWhenTheIdsDiffer) {
  const std::string route = "/notifications?cluster=default&appId=" + app();
  const auto latest = [&] {
    return nlohmann::json{{"namespaceName", "application"}, {"notificationId", LatestRevision()}};
  };
  Release({{"timeout", "30"}});
  EXPECT_EQ(JsonIn(Get(route)), latest());
  EXPECT_EQ(JsonIn(Get(route + "&notificationId=999999999")), latest());

  HttpClient poll = Held(
      absl::StrCat(route, "&namespace=application.properties&notificationId=", LatestRevision()));
  Release({{"timeout", "5"}});
  EXPECT_EQ(JsonIn(poll.Receive()), latest());
}

TEST_F(ApolloPollTest, AClosedConnectionEndsItsPoll) {
  Held(Notifications({{"application", -1}}));
  EXPECT_TRUE(Eventually([&] { return StatusOfReplica(replica()).polls == 0; }));
}

TEST_F(ApolloPollTest, ARequestSentBehindAPollIsAnsweredAfterIt) {
  HttpClient client = Held(Notifications({{"application", -1}}));
  client.Ask(Configs());
  Release({{"timeout", "30"}});
  EXPECT_EQ(IdsIn(client.Receive()), Latest());
  EXPECT_EQ(ConfigurationsIn(client.Receive()), (Values{{"timeout", "30"}}));
}

TEST_F(ApolloPollTest, AnIdFarAheadGetsTheCurrentStateAndLaterChanges) {
  constexpr int64_t kFromApollo = 9'000'000'000;
  Release({{"timeout", "30"}});

  const NotificationIds corrected =
      IdsIn(Get(Notifications({{"application", kFromApollo}, {"gone", kFromApollo}})));
  EXPECT_EQ(corrected, (NotificationIds{{"application", LatestRevision()}, {"gone", -1}}));
  // The Java client never lowers its `messages`.
  EXPECT_EQ(ConfigurationsIn(Get(ConfigsAfter(kFromApollo))), (Values{{"timeout", "30"}}));

  HttpClient poll = Held(Notifications(corrected));
  Release({{"timeout", "5"}});
  EXPECT_EQ(IdsIn(poll.Receive()), Latest());
  EXPECT_EQ(ConfigurationsIn(Get(ConfigsAfter(kFromApollo))), (Values{{"timeout", "5"}}));
}

TEST_F(ApolloPollTest, AForeignIdBelowTheRevisionIsCorrectedToo) {
  Release({{"timeout", "30"}});
  const NotificationIds right = Latest();
  NewApp().Release({{"timeout", "5"}});
  EXPECT_EQ(IdsIn(Get(Notifications(Latest()))), right);
}

TEST_F(ApolloPollTest, AClientThatRepeatsAStaleCursorIsThrottledAndNoOtherIs) {
  Release({{"timeout", "30"}});
  const std::string stale = Notifications(Latest());
  Release({{"timeout", "5"}});
  const int64_t before = StatusOfReplica(replica()).throttled;

  HttpClient spinner = Dial();
  for (int i = 0; i < 5; ++i) EXPECT_EQ(IdsIn(spinner.Get(stale)), Latest());
  EXPECT_EQ(StatusOfReplica(replica()).throttled, before + 2);

  for (int i = 0; i < 20; ++i) EXPECT_EQ(IdsIn(Get(stale)), Latest());
  Release({{"timeout", "6"}});
  Dial();
  EXPECT_EQ(IdsIn(spinner.Get(stale)), Latest());
  EXPECT_EQ(StatusOfReplica(replica()).throttled, before + 2);
}

TEST_F(ApolloPollTest, ANamespaceIsNotDeletedUnderItsReadersUnlessForced) {
  CreateNamespace("db");
  Release({{"pool", "8"}}, "dev/default/db");
  ASSERT_EQ(Get(Configs("default/db")).status, 200);
  HttpClient poll = Held(Notifications({{"db", LatestRevision()}}));
  const std::string db = "name: 'apps/$app/namespaces/db'";
  WaitUntil("the reader is known", [&] {
    return HasReason(Try<v1::DeleteNamespaceDefinitionRequest>(db + " validate_only: true"),
                     reasons::kInUse);
  });

  EXPECT_THAT(Try<v1::DeleteNamespaceDefinitionRequest>(db), FailsWith(reasons::kInUse));
  Must(Try<v1::DeleteNamespaceDefinitionRequest>(db + " force: true"));

  EXPECT_EQ(IdsIn(poll.Receive()), (NotificationIds{{"db", LatestRevision()}}));
  EXPECT_EQ(Get(Configs("default/db")).status, 404);
}

}  // namespace
}  // namespace serin::test
