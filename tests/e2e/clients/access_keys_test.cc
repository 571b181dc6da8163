#include "absl/strings/match.h"

#include "common/model/resource_name.h"
#include "serin/v1/catalog.pb.h"
#include "serin/v1/clients.pb.h"
#include "serin/v1/keys.pb.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// What a client with this secret gets from a replica that has caught up.
absl::Status ReadWithKey(const stack::Server& replica, int64_t revision, const std::string& app,
                         const std::string& secret) {
  client::v1::GetConfigRequest request;
  request.mutable_client()->set_app(app);
  request.set_revision(revision);
  rpc::Headers headers;
  if (!secret.empty()) headers["authorization"] = "Bearer " + secret;
  return rpc::Channel(replica.address(), headers)
      .Call<client::v1::GetConfigResponse>(request)
      .status();
}

class AccessKeyTest : public StackTest {
 protected:
  void SetUp() override {
    StackTest::SetUp();
    Release({{"timeout", "30"}});
  }

  v1::CreateAccessKeyResponse NewKey(const std::string& mode = "MODE_ENFORCE",
                                     const std::string& env = "dev") const {
    return Must(Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
        "parent: 'apps/$app/envs/" + env + "' access_key { mode: " + mode + " }"));
  }

  void SetMode(const v1::CreateAccessKeyResponse& key, const std::string& mode) const {
    Must(Try<v1::UpdateAccessKeyRequest>("access_key { name: '" + key.access_key().name() +
                                         "' mode: " + mode + " }"));
  }

  absl::Status Read(const std::string& secret) const {
    return ReadWithKey(replica(), LatestRevision(), app(), secret);
  }

  client::v1::Subscribe Subscription() const {
    auto subscribe = Request<client::v1::Subscribe>(
        "client { app: '$app' id: 'web-1' } namespaces { name: 'application' }");
    subscribe.set_revision(LatestRevision());
    return subscribe;
  }
};

TEST_F(AccessKeyTest, AnEnforcedKeyShutsOutEveryoneWithoutIt) {
  EXPECT_THAT(Read(""), IsOk());
  const std::string secret = NewKey().secret();
  const std::string of_prod = NewKey("MODE_ENFORCE", "prod").secret();
  const std::string of_another_app =
      Must(NewApp().Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
               "parent: 'apps/$app/envs/dev'"))
          .secret();

  EXPECT_THAT(Read(secret), IsOk());
  for (const std::string& wrong : {std::string(), secret + "0", of_prod, of_another_app}) {
    EXPECT_THAT(Read(wrong), FailsWith(reasons::kAccessKeyNeeded)) << wrong;
  }
}

TEST_F(AccessKeyTest, AnOpenStreamEndsWhenItsKeyStopsBeingValid) {
  const WatchClient& keyless = Connect();
  const auto old_key = NewKey();
  EXPECT_THAT(keyless.WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));

  const auto new_key = NewKey();
  const WatchClient not_rotated(replica(0), Subscription(), old_key.secret());
  const WatchClient rotated(replica(1), Subscription(), new_key.secret());
  Release({{"timeout", "20"}});
  not_rotated.WaitFor("timeout", "20");

  Must(Try<v1::DeleteAccessKeyRequest>("name: '" + old_key.access_key().name() + "'"));
  Release({{"timeout", "10"}});
  EXPECT_THAT(not_rotated.WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_EQ(not_rotated.Value("timeout"), "20");
  rotated.WaitFor("timeout", "10");
}

TEST_F(AccessKeyTest, ObserveModeRefusesNobodyAndShowsWhoHasTheKey) {
  const auto key = NewKey("MODE_OBSERVE");
  const WatchClient ready(replica(), Subscription(), key.secret());
  EXPECT_EQ(Connect("id: 'web-2'").Value("timeout"), "30");

  Values key_by_client;
  EXPECT_TRUE(Eventually([&] {
    const auto page = Must(Call<v1::ListClientsResponse, v1::ListClientsRequest>("parent: '$ns'"));
    for (const v1::Client& client : page.clients())
      key_by_client[client.id()] = client.access_key();
    return key_by_client.size() == 2;
  }));
  const std::string id = Must(ResourceName::Parse(key.access_key().name())).access_key.str();
  EXPECT_EQ(key_by_client, (Values{{"web-1", id}, {"web-2", ""}}));

  SetMode(key, "MODE_ENFORCE");
  EXPECT_THAT(Read(""), FailsWith(reasons::kAccessKeyNeeded));
  SetMode(key, "MODE_OBSERVE");
  EXPECT_THAT(Read(""), IsOk());
}

TEST_F(AccessKeyTest, AnAppStaysClosedHoweverItLosesItsLastKey) {
  const std::string target = app() + "/dev";
  for (const char* how :
       {"delete $app $id", "revoke $app $id --reason leaked", "update $app $id --mode disabled"}) {
    const auto key = NewKey();
    const Outcome lost = Bash(absl::StrCat(
        "app=", target, " id=", Must(ResourceName::Parse(key.access_key().name())).access_key.str(),
        "; serin key ", how, "; serin app show ", app()));
    EXPECT_THAT(lost.out, HasSubstr("closed, by its own setting")) << lost;
    EXPECT_THAT(Read(""), FailsWith(reasons::kAccessKeyNeeded)) << how;
    EXPECT_THAT(Read(key.secret()), FailsWith(reasons::kAccessKeyNeeded)) << how;

    ASSERT_EQ(Serin({"app", "open", target}).exit_code, 0);
    EXPECT_THAT(Read(""), IsOk());
  }
}

TEST_F(AccessKeyTest, ClosingAnAppNamesTheLiveClientsThatHaveNoKey) {
  const WatchClient& keyless = Connect("id: 'web-7'");
  const std::string close = "name: 'apps/$app/envs/dev' ";
  WaitUntil("it is listed",
            [&] { return absl::StrContains(Serin({"clients", app() + "/dev"}).out, "web-7"); });

  EXPECT_THAT(Try<v1::SetAppAccessRequest>(close), FailsWith(reasons::kInUse, "web-7"));
  EXPECT_THAT(Must(Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
                       "parent: 'apps/$app/envs/dev' validate_only: true"))
                  .warnings(),
              ::testing::ElementsAre(HasSubstr("web-7")));
  Must(Try<v1::SetAppAccessRequest>(close + "force: true"));

  EXPECT_THAT(keyless.WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
}

TEST_F(AccessKeyTest, EnforcingOrDisablingAKeyNamesTheLiveClientsThatItShutsOut) {
  const auto key = NewKey("MODE_OBSERVE");
  const std::string id = Must(ResourceName::Parse(key.access_key().name())).access_key.str();
  const WatchClient ready(replica(), Subscription(), key.secret());
  Connect("id: 'web-7'");
  WaitUntil("both are listed",
            [&] { return Bash("serin clients " + app() + "/dev | grep -c web-").out == "2\n"; });
  const auto warnings_of = [&](const std::string& mode) {
    return Serin({"key", "update", app() + "/dev", id, "--mode", mode}).err;
  };

  EXPECT_THAT(warnings_of("enforce"),
              ::testing::AllOf(HasSubstr("web-7"), Not(HasSubstr("web-1"))));
  EXPECT_THAT(warnings_of("disabled"), HasSubstr("web-1"));
}

TEST_F(AccessKeyTest, OnlyAnOwnerOpensAnAppAndNotOneWithAnEnforcedKey) {
  const std::string open = "name: 'apps/$app/envs/dev' open: true";
  EXPECT_THAT(As(NewUser(v1::ROLE_RELEASER)).Try<v1::SetAppAccessRequest>(open),
              FailsWith(reasons::kPermissionDenied));
  const Operator owner = As(NewUser(v1::ROLE_OWNER));
  EXPECT_THAT(owner.Try<v1::SetAppAccessRequest>(open), IsOk());
  NewKey();
  EXPECT_THAT(owner.Try<v1::SetAppAccessRequest>(open), FailsWith(reasons::kInUse, "observe"));

  NewApp();
  const auto visible =
      Must(owner.Call<v1::ListAppAccessResponse, v1::ListAppAccessRequest>("parent: 'envs/dev'"));
  ASSERT_EQ(visible.apps_size(), 1);
  EXPECT_EQ(visible.apps(0).source(), v1::AppAccess::SOURCE_ENFORCED_KEY);
}

TEST_F(AccessKeyTest, AKeyGoesIntoAPrivateFileOfVariablesInPlaceOfTheLast) {
  const std::string file = WriteFile("shop.env", "PORT=80\nSERIN_ACCESS_KEY=old");
  std::filesystem::permissions(file, std::filesystem::perms::all);
  EXPECT_EQ(Serin({"key", "create", app() + "/dev", "--env-file", "missing/shop.env"}).exit_code,
            1);
  EXPECT_THAT(Read(""), IsOk()) << "a key was made that nobody has";

  const Outcome created =
      Serin({"key", "create", app() + "/dev", "--env-file", "shop.env", "--json"});

  const std::string secret = Bash(". ./shop.env; printf %s \"$SERIN_ACCESS_KEY\"").out;
  EXPECT_THAT(Read(secret), IsOk());
  EXPECT_THAT(created.out + created.err, Not(HasSubstr(secret)));
  EXPECT_EQ(Must(files::ReadFile(file)),
            "PORT=80\nSERIN_ACCESS_KEY=" + secret + "\nAPOLLO_ACCESS_KEY_SECRET=" + secret + "\n");
  EXPECT_EQ(Bash("stat -c %a shop.env").out, "600\n");
}

TEST_F(AccessKeyTest, AKeyDoesNotOutliveItsApp) {
  const std::string old_secret = NewKey().secret();
  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true"));
  CreateApp();
  Release({{"timeout", "30"}});
  EXPECT_THAT(Read(""), IsOk());
  NewKey();
  EXPECT_THAT(Read(old_secret), FailsWith(reasons::kAccessKeyNeeded));
}

TEST_F(AccessKeyTest, AnAppHasFiveAtMost) {
  for (int i = 0; i < 5; ++i) NewKey();
  EXPECT_THAT(Try<v1::CreateAccessKeyRequest>("parent: 'apps/$app/envs/dev'"),
              FailsWith(reasons::kLimitExceeded, "the limit is 5"));
}

TEST_F(AccessKeyTest, TheCommandLineShowsASecretOnce) {
  const Outcome created = Serin({"key", "create", app() + "/dev"});
  ASSERT_EQ(created.exit_code, 0) << created;
  const std::string secret = created.out.substr(0, created.out.size() - 1);
  EXPECT_THAT(Read(secret), IsOk());
  EXPECT_THAT(Serin({"key", "list", app() + "/dev", "--json"}).out,
              AllOf(HasSubstr("MODE_ENFORCE"), Not(HasSubstr(secret))));

  EXPECT_THAT(Serin({"watch", app() + "/dev"}).err, HasSubstr("--access-key"));
  Program watch({BuiltProgram("serin"), "watch", app() + "/dev"},
                AsUser({.environment = {{"SERIN_ACCESS_KEY", secret}}}));
  watch.WaitForOutput("timeout=30");

  const Outcome removed = Bash(
      "id=$(serin key list " + app() + "/dev | awk 'NR == 2 {print $1}')\n" + "serin key update " +
      app() + "/dev $id --mode observe\n" + "serin key delete " + app() + "/dev $id");
  EXPECT_EQ(removed.exit_code, 0) << removed;
  EXPECT_THAT(Read(""), IsOk());
}

using RequiredKeyTest = PrivateStackTest;

TEST_F(RequiredKeyTest, ANewEnvironmentIsClosedUnlessItIsAskedToBeOpen) {
  Must(Try<v1::CreateEnvironmentRequest>("environment_id: 'api'"));
  const Outcome listed =
      Bash(R"(serin env create cli; serin env create lab --require-access-key false
    serin env update cli --description 'still closed'
    serin env list | awk '/^(api|cli|lab) / { print $1, $2, $3 }' >&2)");
  EXPECT_THAT(listed.err, HasSubstr("api closed 0\ncli closed 0\nlab open 1\n")) << listed;
}

TEST_F(RequiredKeyTest, OpeningOneAppOfAClosedEnvironmentOpensNoOther) {
  const Operator other = NewApp();
  other.Release({{"timeout", "30"}});
  Release({{"timeout", "30"}});
  const Outcome shown = Bash("serin env update dev --require-access-key true; serin app open " +
                             app() + "/dev; serin env show dev | grep 'Open apps'");
  EXPECT_THAT(shown.out, AllOf(HasSubstr(app() + "\n"), Not(HasSubstr(other.app())))) << shown;

  replica().Stop();
  Start(replica());
  EXPECT_THAT(ReadWithKey(replica(), LatestRevision(), app(), ""), IsOk());
  EXPECT_THAT(ReadWithKey(replica(), LatestRevision(), other.app(), ""),
              FailsWith(reasons::kAccessKeyNeeded));

  Must(Try<v1::DeleteAppRequest>("name: 'apps/$app' force: true"));
  CreateApp();
  Release({{"timeout", "30"}});
  EXPECT_THAT(ReadWithKey(replica(), LatestRevision(), app(), ""),
              FailsWith(reasons::kAccessKeyNeeded));
}

TEST_F(RequiredKeyTest, ClosingAnEnvironmentNamesTheAppsThatItShutsOut) {
  const Operator opened = NewApp();
  Must(opened.Try<v1::SetAppAccessRequest>("name: 'apps/$app/envs/dev' open: true"));
  for (const std::string& name : {app(), opened.app()}) {
    Connect("id: 'web-7' app: '" + name + "'");
    WaitUntil("it is listed",
              [&] { return absl::StrContains(Serin({"clients", name + "/dev"}).out, "web-7"); });
  }

  const Outcome closed = Serin({"env", "update", "dev", "--require-access-key", "true"});

  EXPECT_EQ(closed.exit_code, 0) << closed;
  EXPECT_THAT(closed.err, HasSubstr("live clients of \"" + app() + "\" are refused"));
}

TEST_F(RequiredKeyTest, AnEnvironmentCanRefuseClientsWithoutAKey) {
  Release({{"timeout", "30"}});
  const WatchClient& keyless = Connect();
  ASSERT_EQ(Serin({"env", "update", "dev", "--require-access-key", "true"}).exit_code, 0);
  EXPECT_THAT(keyless.WaitForEnd(), FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_THAT(ReadWithKey(replica(), LatestRevision(), "", ""),
              FailsWith(reasons::kAccessKeyNeeded));

  // A replica that starts later, and one that has lost its database, hold to the same rule.
  const auto key = Must(Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
      "parent: 'apps/$app/envs/dev' access_key { mode: MODE_OBSERVE }"));
  replica(1).Stop();
  Start(replica(1));
  postgres().Stop();
  EXPECT_THAT(ReadWithKey(replica(1), 0, app(), ""), FailsWith(reasons::kAccessKeyNeeded));
  EXPECT_THAT(ReadWithKey(replica(1), 0, app(), key.secret()), IsOk());
}

}  // namespace
}  // namespace serin::test
