// A client gets its own app's whole release or a refusal, and never a release minus its secrets.

#include <string>

#include "tests/e2e/core/curl.h"
#include "tests/e2e/guards/guard_test.h"

namespace serin::test {
namespace {

// The app is open, and the live client `keyless` has no access key.
class WholeReleaseTest : public GuardTest {
 protected:
  void SetUp() override {
    GuardTest::SetUp();
    Release({{"host", "db-1"}});
    keyless_ = &Connect("id: 'keyless' labels: 'old'");
    AwaitListed("keyless", app() + "/dev");
    Out("serin secret mark shop/dev password");
  }

  CurlAnswer AskAsApollo(const std::string& route) const {
    AwaitReplicas();
    return AskWithCurl(
        replica(), {.path = route + app() + "/default/application", .body = "", .method = "GET"});
  }

  static auto NamesTheClient() { return FailsWith(reasons::kInUse, "\"keyless\""); }

  WatchClient* keyless_ = nullptr;
};

TEST_F(WholeReleaseTest, APublishThatLocksClientsOutNamesThemAndNeedsForce) {
  Set({{"host", "db-2"}, {"password", "hunter2"}});
  EXPECT_THAT(Refusal("serin publish shop/dev"),
              AllOf(HasSubstr("\"keyless\""), HasSubstr("--force"), Not(HasSubstr("deletes"))));
  EXPECT_EQ(Served(), (Values{{"host", "db-1"}}));

  EXPECT_THAT(Notes("serin publish shop/dev --force"), HasSubstr("\"keyless\""));

  EXPECT_THAT(keyless_->WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded, "has secrets"));
  EXPECT_THAT(keyless_->ViewsSeen(), ElementsAre(Values{{"host", "db-1"}}));
  EXPECT_THAT(ServedBy(replica(), LatestRevision()), FailsWith(reasons::kAccessKeyNeeded));
  for (const char* route : {"/configs/", "/configfiles/", "/configfiles/json/"}) {
    const CurlAnswer answer = AskAsApollo(route);
    EXPECT_EQ(answer.status, 401) << answer;
    EXPECT_THAT(answer.body, Not(HasSubstr("db-2")));
  }

  Rollback();
  EXPECT_EQ(Served(), (Values{{"host", "db-1"}}));
}

TEST_F(WholeReleaseTest, ARefusalForADrasticChangeNamesThemTooSinceOneForceOverridesBoth) {
  Values values;
  for (int i = 0; i < 20; ++i) values[absl::StrCat("k", i)] = "v";
  Release(values);
  Import("password=hunter2");

  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns'"),
              FailsWith(reasons::kDrasticChange, "\"keyless\""));
}

TEST_F(WholeReleaseTest, AClientThatIsRefusedDoesNotCountAsDelivered) {
  const std::string id =
      Json("curl -s --noproxy '*' 'http://" + replica().http_address() +
           "/notifications/v2?appId=shop&cluster=default' -G --data-urlencode "
           "'notifications=[{\"namespaceName\":\"application\",\"notificationId\":-1}]'")
          .at(0)
          .at("notificationId")
          .dump();
  ASSERT_EQ(AskAsApollo("/configs/").status, 200);
  // It polls and fetches for as long as the test lasts, as Apollo's clients do.
  const Program apollo = InBackground(absl::StrCat(
      "bash -c 'id=", id, R"(; while id=$(curl -sG --noproxy "*" "http://)",
      replica().http_address(),
      R"(/notifications/v2?appId=shop&cluster=default" --data-urlencode )",
      R"("notifications=[{\"namespaceName\":\"application\",\"notificationId\":$id}]" | )",
      R"(jq -e ".[0].notificationId"); do curl -s --noproxy "*" http://)", replica().http_address(),
      "/configs/shop/default/application; done'"));
  WaitUntil("it polls", [&] {
    return Out("serin clients shop/dev --json | jq -j 'map(select(.watching)) | length'") == "2";
  });
  Set({{"password", "hunter2"}});

  const Outcome waited = Attempt("serin publish shop/dev --force --wait");

  EXPECT_EQ(waited.exit_code, 1) << waited;
  EXPECT_THAT(waited.err, HasSubstr("rejected it: namespace application has secrets"));
  EXPECT_THAT(Out("serin clients shop/dev --all | grep keyless"), HasSubstr("has secrets"));
}

TEST_F(WholeReleaseTest, ARefusedAgentFailsEveryWaitUntilItIsServedAgain) {
  const Program agent = InBackground("serin agent shop/dev --client-id web-1 --out web-1");
  AwaitListed("web-1", app() + "/dev");
  const auto names_it = HasSubstr("web-1 (127.0.0.1) rejected it: namespace application has");

  for (const char* password : {"hunter2", "hunter3"}) {
    Set({{"password", password}});
    const Outcome waited = Attempt("serin publish shop/dev --force --wait");
    EXPECT_EQ(waited.exit_code, 1) << waited;
    EXPECT_THAT(waited.err, names_it);
    EXPECT_THAT(Out("serin clients shop/dev | grep web-1"), HasSubstr("has secrets"));
  }

  EXPECT_THAT(Refusal("serin app delete shop"), HasSubstr("web-1"));

  Out("serin rollback shop/dev --to 1 --wait");
  EXPECT_EQ(Out("serin clients shop/dev --json | jq -j '.[] | .id, .state'"), "web-1STATE_APPLIED");
}

TEST_F(WholeReleaseTest, ARefusedClientIsNotBlamedOnceItHasAKey) {
  Set({{"password", "hunter2"}});
  Out("serin publish shop/dev --force");
  const std::string web = "shop/dev --client-id web-1";
  const auto states = [&] {
    return Out(R"(serin clients shop/dev --json | jq -j '.[] | select(.id == "web-1").state')");
  };
  Refusal("serin run " + web + " -- true");
  WaitUntil("its refusal is listed", [&] { return states() == "STATE_REJECTED"; });

  const Program agent =
      InBackground("serin agent " + web +
                   " --out web-1 --access-key $(serin key create shop/dev --mode observe)");

  WaitUntil("it is served", [&] { return absl::StrContains(states(), "APPLIED"); });
  EXPECT_EQ(states(), "STATE_APPLIED");
}

TEST_F(WholeReleaseTest, ANamesakeWithAKeyDoesNotHideARefusedClient) {
  const std::string web = "serin agent shop/dev --client-id web-1 --out ";
  const Program keyed =
      InBackground(web + "keyed --access-key $(serin key create shop/dev --mode observe)");
  const Program keyless = InBackground(web + "keyless");
  WaitUntil("both are listed",
            [&] { return Out("serin clients shop/dev | grep -c web-1 || true") == "2\n"; });

  for (const char* password : {"hunter2", "hunter3"}) {
    Set({{"password", password}});
    const Outcome waited = Attempt("serin publish shop/dev --force --wait");
    EXPECT_EQ(waited.exit_code, 1) << waited;
    EXPECT_THAT(waited.err, HasSubstr("web-1 (127.0.0.1) rejected it"));
  }
}

TEST_F(WholeReleaseTest, ARefusedStreamRejectsItsOtherNamespacesToo) {
  Out("serin namespace create shop flags; serin set shop/dev/default/flags kill=false");
  Out("serin publish shop/dev/default/flags");
  const WatchClient& both = Connect("id: 'both'", {"flags", "application"});
  Set({{"password", "hunter2"}});

  Out("serin publish shop/dev --force");

  ASSERT_THAT(both.WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
  AwaitListed("namespace application has secrets", app() + "/dev/default/flags");
  EXPECT_THAT(Refusal("serin namespace delete shop flags"), HasSubstr("both"));
}

TEST_F(WholeReleaseTest, ARefusedClientThatHasGoneDoesNotFailALaterWait) {
  Set({{"password", "hunter2"}});
  EXPECT_EQ(Attempt("serin publish shop/dev --force --wait").exit_code, 1);
  ASSERT_THAT(keyless_->WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
  WaitUntil("only its refusal is live", [&] {
    return Out("serin clients shop/dev --json | jq -j 'map(.release | tonumber) == [2]'") == "true";
  });

  Set({{"host", "db-2"}});
  EXPECT_THAT(Notes("serin publish shop/dev --wait"), HasSubstr("no client is watching"));
}

TEST_F(WholeReleaseTest, EveryOtherWayToLockThemOutNeedsForceToo) {
  const std::string gray = "name: '$ns/branches/gray' ";
  StartGray({{"password", "hunter2"}}, "labels: 'new'");
  EXPECT_THAT(Try<v1::SetBranchRulesRequest>(gray + "rules { labels: 'old' }"), NamesTheClient());
  EXPECT_THAT(Try<v1::PromoteBranchRequest>(gray), NamesTheClient());
  EXPECT_THAT(Try<v1::MergeBranchRequest>(gray), NamesTheClient());
  EXPECT_THAT(Try<v1::MarkSecretsRequest>("name: '$ns' keys: 'host'"), NamesTheClient());

  Out("serin branch promote shop/dev@gray --force");
  EXPECT_THAT(keyless_->WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
  Rollback();
  Connect("id: 'second'");
  AwaitListed("second", app() + "/dev");
  EXPECT_THAT(Try<v1::RollbackRequest>("name: '$ns' to_release: 2"),
              FailsWith(reasons::kInUse, "second"));
}

TEST_F(WholeReleaseTest, ClientsThatItDoesNotReachAreNoReasonToRefuse) {
  CreateCluster("eu");
  Release({{"host", "db-1"}, {"password", "hunter2"}}, "dev/eu");

  EXPECT_THAT(ServedBy(replica(), LatestRevision(), "cluster: 'eu'"),
              FailsWith(reasons::kAccessKeyNeeded));
  Release({{"host", "db-2"}});
  keyless_->WaitFor("host", "db-2");
}

TEST_F(WholeReleaseTest, AnotherAppStillGetsTheOtherKeysOfAPublicNamespace) {
  const Operator owner = NewApp();
  const std::string place = "dev/default/" + owner.app();
  owner.CreatePublicNamespace(owner.app());
  Must(owner.Try<v1::MarkSecretsRequest>("name: '" + owner.Name(place) + "' keys: 'password'"));
  const WatchClient& reader = Connect("id: 'reader'", {owner.app()});

  owner.Release({{"host", "db"}, {"password", "hunter2"}}, place);

  reader.WaitFor("host", "db");
  EXPECT_EQ(reader.values(), (Values{{"host", "db"}}));

  // An override is the app's own release.
  CreateOverride(place);
  Set({{"password", "mine"}}, place);
  Out("serin publish --force shop/dev/default/" + owner.app());
  EXPECT_THAT(reader.WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
}

}  // namespace
}  // namespace serin::test
