#include "tests/e2e/production/compose_test.h"

#include "tests/support/sql.h"

namespace serin::test {
namespace {

TEST_F(ComposeTest, TheReadmesGrayStoryRunsOnItsServices) {
  Resolve();
  UpAll();
  const std::string token = Secret("admin", "SERIN_BOOTSTRAP_TOKEN_FILE");

  const Outcome story = Shell(ReadmesStory());
  EXPECT_EQ(story.exit_code, 0) << story;

  // A second start keeps the secrets, even one whose first copy is lost.
  const std::string password = Secret("admin", "SERIN_DATABASE_PASSWORD_FILE");
  std::filesystem::remove_all(directory_.path() / "postgres-secrets");
  MakeSecrets();
  EXPECT_EQ(Secret("admin", "SERIN_DATABASE_PASSWORD_FILE"), password);
  EXPECT_EQ(Secret("admin", "SERIN_BOOTSTRAP_TOKEN_FILE"), token);
}

TEST_F(ComposeTest, EachEnvironmentIsClosedAndItsServiceHoldsOnlyItsOwn) {
  Resolve();
  UpAll();
  ASSERT_EQ(Shell("serin app create shop").exit_code, 0);

  for (const char* published : {"127.0.0.1:8080", "127.0.0.1:8081"}) {
    EXPECT_EQ(MustRun({"curl", "--disable", "--noproxy", "*", "--silent", "--output", "/dev/null",
                       "--write-out", "%{http_code}",
                       Published().at(published) + "/configs/shop/default/application"}),
              "401");
  }
  Sql dev(UrlOf("serin_config_dev", Secret("config-dev", "SERIN_DATABASE_PASSWORD_FILE")));
  EXPECT_EQ(dev.Value("SELECT string_agg(name_key, ' ') FROM environments"), "dev");
  for (const char* variable :
       {"SERIN_DATABASE_PASSWORD_FILE", "SERIN_ADMIN_CREDENTIAL_FILE", "SERIN_SECRET_KEY_FILE"}) {
    EXPECT_NE(Secret("config-dev", variable), Secret("config-prod", variable)) << variable;
  }
}

TEST_F(ComposeTest, TheManualsRotationAndSeparationKeepSecretsInService) {
  Resolve();
  UpAll();
  const Outcome before = Shell(R"(
      serin app create shop
      serin key create shop/prod > key
      echo hunter2 | serin secret set shop/prod password
      serin publish shop/prod)");
  ASSERT_EQ(before.exit_code, 0) << before;
  const std::string credential = Secret("config-prod", "SERIN_ADMIN_CREDENTIAL_FILE");
  const auto rotates = [&] { return Shell("serin secret rotate").exit_code == 0; };

  FollowTheManual("Rotating the key");
  EXPECT_TRUE(Eventually(rotates));
  FollowTheManual("With Compose", "docs/operate/upgrading.md");
  EXPECT_TRUE(Eventually(rotates));

  EXPECT_NE(Secret("config-prod", "SERIN_ADMIN_CREDENTIAL_FILE"), credential);
  const Outcome after = Shell(R"sh(
      serin set shop/prod timeout=5 >&2
      serin publish shop/prod --wait >&2
      serin run shop/prod --access-key "$(<key)" -- printenv password timeout)sh");
  EXPECT_EQ(after.out, "hunter2\n5\n") << after;
}

TEST_F(ComposeTest, TheStoryRunsOverTlsToo) {
  const std::filesystem::path folder = directory_.path();
  MustRun({"openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=serin",
           "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", folder / "tls.key", "-out",
           folder / "tls.crt"});
  std::filesystem::copy(folder / "tls.crt", folder / "ca.crt");
  Resolve({"compose.yaml", "compose.tls.yaml"});
  UpAll();

  const Outcome story = Shell(
      "export SERIN_TLS_CA_FILE=ca.crt SERIN_PORTAL=grpcs://$SERIN_PORTAL\n" + ReadmesStory());

  EXPECT_EQ(story.exit_code, 0) << story;
  EXPECT_NE(Shell("serin app list").exit_code, 0);
}

TEST_F(ComposeTest, TheManualsBackupIsRestoredOnANewHostWithItsSecrets) {
  Resolve();
  UpAll();
  const Outcome before = Shell(R"(
      serin app create shop
      serin key create shop/dev > key
      echo hunter2 | serin secret set shop/dev password
      serin publish shop/dev)");
  ASSERT_EQ(before.exit_code, 0) << before;
  FollowTheManual("Backing up");
  const std::string old_key = Secret("admin", "SERIN_SECRET_KEY_FILE");

  DownWithVolumes();
  UpAll();
  ASSERT_NE(Secret("admin", "SERIN_SECRET_KEY_FILE"), old_key);
  FollowTheManual("Restoring");

  const auto serves = [&](const std::string& password) {
    return Eventually([&] {
      return Shell(R"sh(serin run shop/dev --access-key "$(<key)" -- printenv password)sh").out ==
             password + "\n";
    });
  };
  EXPECT_TRUE(serves("hunter2"));
  const Outcome after =
      Shell("echo swordfish | serin secret set shop/dev password; serin publish shop/dev");
  ASSERT_EQ(after.exit_code, 0) << after;
  EXPECT_TRUE(serves("swordfish"));
}

TEST_F(ComposeTest, OnlyThePortalAndTheConfigServicesArePublished) {
  Resolve();
  std::vector<std::string> published;
  for (const auto& [name, service] : services_.items()) {
    if (service.contains("ports")) published.push_back(name);
  }
  EXPECT_THAT(published, testing::ElementsAre("config-dev", "config-prod", "portal"));
  EXPECT_FALSE(ShareANetwork(services_.at("portal"), services_.at("postgres")));
}

}  // namespace
}  // namespace serin::test
