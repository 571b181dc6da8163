#include "common/secrets/masker.h"

#include "gtest/gtest.h"

namespace serin::test {
namespace {

std::string Masked(const std::string& secret, const std::string& text) {
  secrets::Masker masker;
  masker.Add(secret);
  return masker.Mask(text);
}

TEST(MaskerTest, HidesASecretThatIsWholeCutOffOrEscaped) {
  EXPECT_EQ(Masked("hunter2", "bad: hunter2, hunter2"), "bad: ***, ***");
  EXPECT_EQ(Masked("hunter2", "bad: hunt..."), "bad: ***...");
  EXPECT_EQ(Masked("left\"right", R"(bad: "left\"right")"), R"(bad: "***\***")");
  EXPECT_EQ(Masked("42", "port 42"), "port ***");
}

TEST(MaskerTest, LeavesOtherTextAndWholeCharacters) {
  EXPECT_EQ(Masked("", "nothing"), "nothing");
  EXPECT_EQ(Masked("hunter2", "hun ter"), "hun ter");
  // The two share the first byte of their last character.
  EXPECT_EQ(Masked("abcä", "abcö!"), "***!");
}

}  // namespace
}  // namespace serin::test
