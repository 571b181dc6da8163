#include "common/secrets/nacos_token.h"

#include <gmock/gmock.h>

#include <fstream>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"

#include "common/base/files.h"
#include "common/secrets/encryption_keys.h"
#include "common/secrets/key_file.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

class NacosTokenTest : public ::testing::Test {
 protected:
  void SetUp() override {
    UseKey('a');
    token_.login.set_kind(internal::v1::NacosLogin::KIND_NACOS_USER);
    token_.login.set_name("ada");
    token_.login.set_secret("hunter2");
    token_.login.set_expire_seconds(absl::ToUnixSeconds(now_) + 60);
    sealed_ = Must(secrets::SealNacosToken(token_));
  }

  void UseKey(char digit) const {
    const std::filesystem::path path = directory_.path() / std::string(1, digit);
    std::ofstream(path) << std::string(64, digit);
    Must(secrets::UseKeyFile(path));
  }

  const files::TemporaryDirectory directory_ = Must(files::TemporaryDirectory::Make("serin-keys"));
  const absl::Time now_ = absl::FromUnixSeconds(1'800'000'000);
  secrets::NacosToken token_{.environment = Id("prod")};
  std::string sealed_;
};

TEST_F(NacosTokenTest, ItGivesItsLoginUntilItExpires) {
  EXPECT_THAT(sealed_, ::testing::MatchesRegex("nacos[.][A-Za-z0-9_-]+[.][A-Za-z0-9_-]+"));
  const secrets::NacosToken opened = Must(secrets::OpenNacosToken(sealed_, now_));
  EXPECT_EQ(opened.environment, token_.environment);
  EXPECT_EQ(opened.login.SerializeAsString(), token_.login.SerializeAsString());
  EXPECT_THAT(secrets::OpenNacosToken(sealed_, now_ + absl::Minutes(1)),
              FailsWith(reasons::kUnauthenticated, "expired"));
}

TEST_F(NacosTokenTest, NoOtherTextEnvironmentOrKeyOpensIt) {
  const std::vector<std::string> parts = absl::StrSplit(sealed_, '.');
  const std::string of_dev = secrets::IdFor(Must(secrets::KeyIds()).back(), Id("dev"));
  std::string altered = sealed_;
  char& middle = altered[altered.size() - 8];
  middle = middle == 'A' ? 'B' : 'A';
  for (const std::string& text :
       {altered, std::string("nacos."),
        "nacos." + absl::WebSafeBase64Escape(of_dev) + "." + parts[2],
        "nacos.." + absl::WebSafeBase64Escape(token_.login.SerializeAsString())}) {
    EXPECT_THAT(secrets::OpenNacosToken(text, now_), FailsWith(reasons::kUnauthenticated)) << text;
  }
  UseKey('b');
  EXPECT_THAT(secrets::OpenNacosToken(sealed_, now_), FailsWith(reasons::kUnauthenticated));
}

}  // namespace
}  // namespace serin::test
