#include "tests/e2e/production/compose_test.h"

#include "tests/support/sql.h"

namespace serin::test {
namespace {

TEST_F(ComposeTest, TheReadmesGrayStoryRunsOnItsServices) {
  Resolve();
  UpAll();
  const std::string token = Secret("admin", "SERIN_BOOTSTRAP_TOKEN_FILE");

  const Outcome story = Shell(ScriptThatChecks(CodeIn("README.md", "sh")));
  EXPECT_EQ(story.exit_code, 0) << story;

  // A second start keeps the secrets, even one whose first copy is lost.
  const std::string password = Secret("admin", "SERIN_DATABASE_PASSWORD_FILE");
  std::filesystem::remove_all(directory_.path() / "postgres-secrets");
  MakeSecrets();
  EXPECT_EQ(Secret("admin", "SERIN_DATABASE_PASSWORD_FILE"), password);
  EXPECT_EQ(Secret("admin", "SERIN_BOOTSTRAP_TOKEN_FILE"), token);

  Sql reader(absl::StrCat(
      "postgresql://serin_reader:", Secret("config-prod", "SERIN_DATABASE_PASSWORD_FILE"), "@",
      database_.server().address(), "/serin"));
  EXPECT_THAT([&] { reader.Run("DELETE FROM change_log"); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("permission denied")));
}

TEST_F(ComposeTest, TheStoryRunsOverTlsToo) {
  const std::filesystem::path folder = directory_.path();
  MustRun({"openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=serin",
           "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", folder / "tls.key", "-out",
           folder / "tls.crt"});
  std::filesystem::copy(folder / "tls.crt", folder / "ca.crt");
  Resolve({"compose.yaml", "compose.tls.yaml"});
  UpAll();

  const Outcome story =
      Shell("export SERIN_TLS_CA_FILE=ca.crt SERIN_PORTAL=grpcs://$SERIN_PORTAL\n" +
            ScriptThatChecks(CodeIn("README.md", "sh")));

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
