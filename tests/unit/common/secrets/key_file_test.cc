#include "common/secrets/key_file.h"

#include <fstream>

#include "common/base/crypto.h"
#include "common/base/files.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

absl::StatusOr<std::vector<std::string>> KeyIdsIn(const std::string& text) {
  const auto directory = Must(files::TemporaryDirectory::Make("serin-keys"));
  std::ofstream(directory.path() / "keys") << text;
  if (absl::Status status = secrets::UseKeyFile(directory.path() / "keys"); !status.ok())
    return status;
  return secrets::KeyIds();
}

TEST(KeyFileTest, HowItWasSavedMakesNoDifference) {
  const std::string first(64, 'a');
  const std::string second(64, 'b');
  const std::vector<std::string> ids = Must(KeyIdsIn(first + "\n" + second));

  EXPECT_NE(ids.at(0), ids.at(1));
  EXPECT_EQ(Must(KeyIdsIn("\xEF\xBB\xBF# old\r\n" + std::string(64, 'A') + " \r\n\r\n" + second +
                          "\r\n")),
            ids);
}

TEST(KeyFileTest, ALineThatIsNoKeyIsNamedButNotQuoted) {
  const auto ids = KeyIdsIn("\n" + std::string(63, 'c'));

  EXPECT_THAT(ids, FailsWith(reasons::kSecretKeyMissing, "line 2"));
  EXPECT_THAT(ids.status().ToString(), ::testing::Not(::testing::HasSubstr("cccccccc")));
  EXPECT_THAT(KeyIdsIn("# none"), FailsWith(reasons::kSecretKeyMissing, "has no key"));
}

TEST(EncryptionTest, OnlyTheSameKeyContextAndBytesDecrypt) {
  const std::string key = crypto::RandomBytes(crypto::kCipherKeyBytes);
  std::string sealed = crypto::Encrypt(key, "password", "hunter2");

  EXPECT_NE(sealed, crypto::Encrypt(key, "password", "hunter2"));
  EXPECT_EQ(crypto::Decrypt(key, "password", sealed), "hunter2");
  EXPECT_EQ(crypto::Decrypt(key, "user", sealed), std::nullopt);
  EXPECT_EQ(crypto::Decrypt(crypto::RandomBytes(crypto::kCipherKeyBytes), "password", sealed),
            std::nullopt);
  EXPECT_EQ(crypto::Decrypt(key, "password", sealed.substr(0, 10)), std::nullopt);
  sealed.back() ^= 1;
  EXPECT_EQ(crypto::Decrypt(key, "password", sealed), std::nullopt);
}

}  // namespace
}  // namespace serin::test
