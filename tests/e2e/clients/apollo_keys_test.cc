#include "absl/time/clock.h"

#include "common/apollo/signature.h"
#include "serin/v1/clients.pb.h"
#include "serin/v1/keys.pb.h"
#include "tests/e2e/clients/apollo_test.h"

namespace serin::test {
namespace {

class ApolloKeysTest : public ApolloTest {
 protected:
  v1::CreateAccessKeyResponse NewKey(const std::string& mode = "MODE_ENFORCE") const {
    return Must(Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
        "parent: 'apps/$app/envs/dev' access_key { mode: " + mode + " }"));
  }

  std::string Signed(const std::string& target, const std::string& secret,
                     absl::Duration skew = {}) const {
    const std::string now = absl::StrCat(absl::ToUnixMillis(absl::Now() + skew));
    return absl::StrCat("Timestamp: ", now, "\r\nAuthorization: Apollo ", app(), ":",
                        apollo::Sign(secret, now, target), "\r\n");
  }
};

TEST_F(ApolloKeysTest, AKeyGuardsEveryRouteButDiscovery) {
  Release({{"timeout", "30"}});
  const std::string secret = NewKey().secret();
  const std::string rest = app() + "/default/application?label=a+b%2Bc";

  for (const std::string& target :
       {"/configs/" + rest, "/configfiles/" + rest, "/configfiles/json/" + rest,
        "/configfiles/raw/" + rest,
        "/configs/" + absl::AsciiStrToUpper(app()) + "%20/default/application",
        Notifications({{"application", -1}}), "/notifications?cluster=default&appId=" + app()}) {
    SCOPED_TRACE(target);
    EXPECT_EQ(Get(target, Signed(target, secret)).status, 200);
    EXPECT_THAT(Get(target), IsHttpError(401, "RequestTimeTooSkewed"));
    EXPECT_THAT(Get(target, Signed(target, secret, absl::Minutes(-2))),
                IsHttpError(401, "RequestTimeTooSkewed"));
    EXPECT_THAT(Get(target, Signed(target, "wrong")), IsHttpError(401, "Unauthorized"));
    EXPECT_THAT(Get(target, Signed("/another", secret)), IsHttpError(401, "Unauthorized"));
  }
  EXPECT_EQ(Get(Configs("default/unknown")).status, 401);
  EXPECT_EQ(Get("/services/config?appId=" + app()).status, 200);
}

TEST_F(ApolloKeysTest, ACallerWithoutAKeyDoesNotPassForAClientThatHasOne) {
  Release({{"timeout", "30"}});
  const std::string secret = NewKey("MODE_OBSERVE").secret();
  const std::string target = Configs("default/application?ip=10.0.0.7");

  ASSERT_EQ(Get(target, Signed(target, secret)).status, 200);
  ASSERT_EQ(Get(target).status, 200);

  EXPECT_TRUE(Eventually([&] {
    const auto page = Must(Call<v1::ListClientsResponse, v1::ListClientsRequest>("parent: '$ns'"));
    return page.clients_size() == 2 && page.clients(0).access_key() != page.clients(1).access_key();
  }));
}

TEST_F(ApolloKeysTest, WithNoEnforcedKeyAWrongSignatureDoesNoHarm) {
  Release({{"timeout", "30"}});
  EXPECT_EQ(Get(Configs(), Signed(Configs(), "wrong")).status, 200);
  NewKey("MODE_OBSERVE");
  EXPECT_EQ(Get(Configs(), Signed(Configs(), "wrong")).status, 200);
  EXPECT_EQ(Get(Configs()).status, 200);
}

TEST_F(ApolloKeysTest, AHeldPollOutlivesANewKeyButNotItsOwn) {
  const v1::CreateAccessKeyResponse old_key = NewKey();
  const std::string first = Notifications({{"application", -1}});
  HttpClient survivor = Held(first, Signed(first, old_key.secret()));
  NewKey();
  Release({{"timeout", "30"}});
  const std::string second = Notifications(IdsIn(survivor.Receive()));

  HttpClient refused = Held(second, Signed(second, old_key.secret()));
  Must(Try<v1::DeleteAccessKeyRequest>("name: '" + old_key.access_key().name() + "'"));

  EXPECT_THAT(refused.Receive(), IsHttpError(401, "Unauthorized"));
}

TEST_F(ApolloKeysTest, TheListOfClientsShowsWhoFetchedWhatWithWhichKey) {
  Release({{"timeout", "30"}});
  const v1::CreateAccessKeyResponse key = NewKey();
  const std::string target = Configs() + "?ip=10.0.0.7&label=canary";
  std::string view_id = JsonIn(Get(target, Signed(target, key.secret()))).at("releaseKey");
  view_id.resize(view_id.find("-r"));

  v1::ListClientsResponse listed;
  WaitUntil("it is listed", [&] {
    listed = Must(Call<v1::ListClientsResponse, v1::ListClientsRequest>("parent: '$ns'"));
    return listed.clients_size() == 1;
  });
  const v1::Client& client = listed.clients(0);
  EXPECT_EQ(client.protocol(), v1::Client::PROTOCOL_APOLLO);
  EXPECT_EQ(client.state(), v1::Client::STATE_DELIVERED);
  EXPECT_EQ(client.ip(), "10.0.0.7");
  EXPECT_THAT(client.labels(), testing::ElementsAre("canary"));
  EXPECT_EQ(client.view_id(), view_id);
  EXPECT_THAT(key.access_key().name(), testing::EndsWith("/" + client.access_key()));
}

}  // namespace
}  // namespace serin::test
