#include "common/model/resource_name.h"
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
  SetMode(key, "MODE_DISABLED");
  EXPECT_THAT(Read(""), IsOk());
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
