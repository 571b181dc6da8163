// How Nacos's clients show who they are: by a login, a password with each call, or a signature.

#include <map>
#include <string>

#include "serin/v1/imports.pb.h"
#include "tests/e2e/nacos/protocol_test.h"

namespace serin::test {
namespace {

template <typename Base>
class NacosSignInTestOn : public Base {
 protected:
  // Returns the password of a Nacos user of dev who has the app's id as their name.
  std::string NewNacosUser(const std::string& permissions) const {
    return Must(this->template Call<v1::CreateNacosUserResponse, v1::CreateNacosUserRequest>(
                    "parent: 'envs/dev' user { user: 'user-$app' " + permissions + " }"))
        .password();
  }

  std::string user() const { return "user-" + this->app(); }

  CurlAnswer Read(const std::string& more, const std::vector<std::string>& headers = {}) const {
    return this->Http("GET", "v1/cs/configs?" + this->FormOf() + more, "", headers);
  }
};

using NacosSignInTest = NacosSignInTestOn<NacosProtocolTest>;

TEST_F(NacosSignInTest, AnAccessKeyGivesATokenThatEveryReplicaOfItsEnvironmentTakes) {
  Release({{"a", "1"}});
  Release({{"a", "1"}}, "prod");
  const v1::CreateAccessKeyResponse key = NewKey();
  Must(Try<v1::CreateAccessKeyRequest>("parent: 'apps/$app/envs/prod'"));
  EXPECT_EQ(Read("").status, 403);

  std::string token;
  for (const char* route : {"v1/auth/login", "v1/auth/users/login", "v3/auth/user/login"}) {
    const std::string path = absl::StrCat(route, "?username=", app());
    EXPECT_EQ(Http("POST", path, "password=wrong").status, 403) << route;
    const Json login = Http("POST", path, "password=" + key.secret()).json();
    EXPECT_TRUE(login["tokenTtl"].is_number_integer());
    token = login["accessToken"];
    EXPECT_THAT(token, testing::Not(testing::HasSubstr(key.secret())));
    EXPECT_EQ(Read("&accessToken=" + token).body, "a=1\n");
  }
  EXPECT_EQ(Read("&username=" + app() + "&password=" + key.secret()).body, "a=1\n");
  const Wire wire = Dial({}, {{"ACCESSTOKEN", token}}, 1);
  EXPECT_THAT(Query(wire, Config()), HasContent("a=1\n"));
  EXPECT_THAT(Read("&accessToken=" + token + "x"), HasStatusAndWords(403, "token is not valid"));
  EXPECT_TRUE(Eventually([&] {
    const std::string path = "/nacos/v1/cs/configs?" + FormOf() + "&accessToken=" + token;
    return AskWithCurl(prod_replica(), {.path = path, .method = "GET"}).status == 403;
  }));
  Json publish = Config();
  publish["content"] = "a=2";
  EXPECT_EQ(Ask(wire, "ConfigPublishRequest", publish).error_code(), 403);

  Must(Try<v1::RevokeAccessKeyRequest>("name: '" + key.access_key().name() + "' reason: 'leaked'"));
  EXPECT_EQ(Read("&accessToken=" + token).status, 403);
}

TEST_F(NacosSignInTest, OnlyAClientThatHasSignedInLearnsWhichNamesAreMissing) {
  NewKey();
  const Operator other = NewApp();
  const std::string secret =
      Must(other.Call<v1::CreateAccessKeyResponse, v1::CreateAccessKeyRequest>(
               "parent: 'apps/$app/envs/dev'"))
          .secret();
  const std::string token = "&accessToken=" + TokenFor(other.app(), secret);

  EXPECT_EQ(Read("").status, 403);
  EXPECT_EQ(Read(token).status, 404);
  Release({{"a", "1"}});
  EXPECT_EQ(Read(token).status, 403);
}

TEST_F(NacosSignInTest, ASignatureMustBeRecentAndForTheGroup) {
  Release({{"a", "1"}});
  const std::string secret = NewKey().secret();
  const auto signed_as = [&](const std::string& resource, absl::Duration age) {
    const std::string time = absl::StrCat(absl::ToUnixMillis(absl::Now() - age));
    return std::vector<std::string>{
        "Spas-AccessKey: " + app(), "timeStamp: " + time,
        "Spas-Signature: " + absl::Base64Escape(crypto::HmacSha1(secret, resource + time))};
  };

  EXPECT_EQ(Read("", signed_as(app() + "+", {})).status, 200);
  EXPECT_EQ(Read("&tenant=public", signed_as("public+" + app() + "+", {})).status, 200);
  EXPECT_THAT(Read("", signed_as("other+", {})), HasStatusAndWords(403, "signature"));
  EXPECT_EQ(Read("", signed_as("", {})).status, 403);
  EXPECT_THAT(Read("", signed_as(app() + "+", absl::Hours(1))), HasStatusAndWords(403, "time"));
  std::vector<std::string> v4 = signed_as(app() + "+", {});
  v4.emplace_back("signatureVersion: v4");
  EXPECT_THAT(Read("", v4), HasStatusAndWords(403, "v4"));
}

TEST_F(NacosSignInTest, ANacosUserHasJustTheirPermissionsForAsLongAsTheyHaveThem) {
  Release({{"a", "1"}});
  NewKey();
  const std::string password = NewNacosUser("permissions { resource: '*:*:*' read: true }");
  EXPECT_EQ(Http("POST", "v1/auth/login", "password=wrong&username=" + user()).status, 403);
  const Wire wire = Dial({}, {{"accessToken", TokenFor(user(), password)}});
  EXPECT_THAT(Query(wire, Config()), IsRefusedWith(403, "covers only groups that are bound"));
  Listen(wire, Config(), "");

  Must(Try<v1::UpdateNacosUserRequest>(
      "parent: 'envs/dev' user { user: 'user-$app' "
      "permissions { resource: 'public:$app:config/app*' read: true } }"));
  EXPECT_EQ(NextPush(wire).type, "ConfigChangeNotifyRequest");
  EXPECT_THAT(Query(wire, Config()), HasContent("a=1\n"));
  EXPECT_EQ(AwaitClient(v1::Client::PROGRESS_CURRENT).access_key(), "nacos:" + user());
  EXPECT_THAT(Query(wire, Config("db.yaml")), IsRefusedWith(403, "may not read"));
  EXPECT_THAT(Ask(wire, "InstanceRequest",
                  {{"serviceName", app()},
                   {"type", "registerInstance"},
                   {"instance", {{"ip", "10.0.0.1"}, {"port", 80}}}}),
              IsRefusedWith(403, "access key of app"));

  Must(Try<v1::DeleteNacosUserRequest>("parent: 'envs/dev' user: 'user-$app'"));
  EXPECT_THAT(Query(wire, Config()), IsRefusedWith(403, "access key"));
  EXPECT_TRUE(Eventually([this] { return Clients().empty(); }));
}

TEST_F(NacosSignInTest, ALeftOverPasswordDoesNoHarmWhereNoneIsNeededAndAWrongTokenIsRefused) {
  Release({{"a", "1"}});
  EXPECT_EQ(Read("&accessToken=" + TokenFor("nobody", "nacos")).body, "a=1\n");
  EXPECT_EQ(Http("POST", "v1/auth/login", "username=ada&password=serin_0").status, 403);
}

using NacosSignInOutageTest = NacosSignInTestOn<PrivateNacosProtocolTest>;

TEST_F(NacosSignInOutageTest, AClientSignsInAndReadsWhileOnlyTheConfigServiceRuns) {
  Release({{"a", "1"}});
  NewKey();
  const std::string password = NewNacosUser("permissions { resource: ':$app:*' read: true }");
  CatchUp(replica());
  for (stack::Server* server : {&portal(), &admin(), &postgres()}) server->Kill();

  const auto ask = [this](const std::string& method, const std::string& path) {
    return AskWithCurl(replica(), {.path = "/nacos/v1/" + path, .method = method});
  };
  const std::string token =
      ask("POST", "auth/login?username=" + user() + "&password=" + password).json()["accessToken"];
  EXPECT_EQ(ask("GET", "cs/configs?" + FormOf() + "&accessToken=" + token).body, "a=1\n");
  EXPECT_EQ(ask("POST", "cs/configs?content=a&" + FormOf() + "&accessToken=" + token).status, 503);
}

using NacosInheritedTokenTest = NacosSignInTestOn<PrivateNacosProtocolTest>;

TEST_F(NacosInheritedTokenTest, ItCountsForAMigratedUserOnceTheReplicaHasNacossKey) {
  Release({{"a", "1"}});
  NewKey();
  const std::string all = "permissions { resource: ':$app:*' read: true write: true }";
  NewNacosUser(all);
  Must(Try<v1::ImportDataRequest>(
      absl::StrCat("nacos_users { parent: 'envs/dev' user { user: 'ada' ", all, " } bcrypt_hash: '",
                   crypto::Bcrypt("old", "$2a$04$" + std::string(21, 'a') + "e"), "' }")));
  const std::string key(48, 'k');
  const auto token = [](const std::string& signer, const std::string& name, absl::Duration life) {
    const Json claims{{"sub", name}, {"exp", absl::ToUnixSeconds(absl::Now() + life)}};
    const std::string signed_part = absl::StrCat(absl::WebSafeBase64Escape(R"({"alg":"HS384"})"),
                                                 ".", absl::WebSafeBase64Escape(claims.dump()));
    return absl::StrCat("&accessToken=", signed_part, ".",
                        absl::WebSafeBase64Escape(crypto::HmacSha2(384, signer, signed_part)));
  };
  const std::string as_ada = token(key, "ada", absl::Hours(5));
  EXPECT_THAT(Read(as_ada), HasStatusAndWords(403, "--nacos_token_key_file"));

  replica().Stop();
  replica().command().arguments.push_back("--nacos_token_key_file=" +
                                          WriteFile("key", absl::Base64Escape(key) + "\n"));
  Start(replica());

  EXPECT_EQ(Read(as_ada).body, "a=1\n");
  EXPECT_THAT(Read(token(key, "ada", absl::Hours(-1))), HasStatusAndWords(403, "expired"));
  EXPECT_THAT(Read(token("another key", "ada", absl::Hours(5))),
              HasStatusAndWords(403, "not signed"));
  EXPECT_EQ(Read(token(key, user(), absl::Hours(5))).status, 403);
  EXPECT_THAT(Http("POST", "v1/cs/configs", FormOf() + "&content=a=2" + as_ada),
              HasStatusAndWords(403, "only reads and registers"));
}

TEST_F(NacosInheritedTokenTest, AReplicaDoesNotStartWithAPublishedOrMalformedKey) {
  const std::string by_default =
      "SecretKey012345678901234567890123456789012345678901234567890123456789";
  for (const auto& [key, words] : std::map<std::string, std::string>{
           {by_default, "published with Nacos"},
           {absl::Base64Escape(by_default), "published with Nacos"},
           {absl::Base64Escape("ThisIsMyCustomSecretKey012345678"), "published with Nacos"},
           {absl::Base64Escape(std::string(31, 'k')), "32 bytes or more"},
           {std::string(60, '!'), "must be base64"}}) {
    ProcessSpec command = replica().command();
    command.arguments.push_back("--nacos_token_key_file=" + WriteFile("key", key));
    EXPECT_THAT(RunToEnd(command).status().message(), ::testing::HasSubstr(words)) << key;
  }
}

}  // namespace
}  // namespace serin::test
