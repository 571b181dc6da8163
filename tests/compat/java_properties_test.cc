
#include <map>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"

#include "common/model/formats/properties.h"
#include "tests/compat/java.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

constexpr const char* kReader = "ReadProperties.java";

// What the reader prints when it is given no texts.
std::string JdksSecurityFile() {
  return absl::HexStringToBytes(absl::StripTrailingAsciiWhitespace(MustRun(JavaCommand(kReader))));
}

Reading ReadWithSerin(const std::string& text) {
  const absl::StatusOr<ParsedProperties> parsed = ParseProperties(text);
  if (!parsed.ok()) return std::nullopt;
  Reading::value_type values;
  for (const Property& property : parsed->properties.entries) values[property.key] = property.value;
  return values;
}

// Serin reads each text as Java does, and Java reads the same again from what Serin writes.
void ExpectAgreement(const std::vector<std::string>& texts) {
  std::vector<std::string> both = texts;
  for (const std::string& text : texts) {
    const absl::StatusOr<ParsedProperties> parsed = ParseProperties(text);
    both.push_back(parsed.ok() ? WriteProperties(parsed->properties) : text);
  }
  const std::vector<Reading> java = ReadWithJava(kReader, both);
  ASSERT_EQ(java.size(), both.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    ASSERT_EQ(ReadWithSerin(texts[i]), java[i]) << "reading " << absl::CEscape(texts[i]);
    ASSERT_EQ(java[texts.size() + i], java[i]) << "writing " << absl::CEscape(texts[i]);
  }
}

std::vector<std::string> CornerCases() {
  return {
      "a = = b",
      "a\f:\fb\f",
      "a\vb\u00A0c",
      R"(a\ b\:c\==\ \b\中)",
      R"(a\\=b\\\\)",
      "a=1\\\n\nb=2",
      "a=1\\\n  ! not a comment",
      "# not continued\\\na=1",
      "\\\n# still a comment\na=1",
      "ke\\\r\n  y\\\r\n  =\\\r\n  value",
      "a=\\u00\\\n 41",
      "a=\\uD83D\\\n \\uDE42",
      R"(\u003d\u0020=\u0020\u005cn\u0000)",
      R"(a=\uu0041)",
      R"(a=\U0041)",
      R"(a=\u 041)",
      R"(a=\u-041)",
      R"(a=\u0x41)",
      R"(\u004=1)",
      R"(a=C:\users)",
      R"(# C:\users)",
      "a=1\u2028b=2\u0085c=3",
      "\uFEFFa=1",
      "a=" + std::string(8189, 'x') + "\\\r\n b",  // Java's buffer ends between CR and LF.
  };
}

std::vector<std::string> EveryTextUpTo(size_t length, absl::string_view alphabet) {
  std::vector<std::string> texts{""};
  for (size_t i = 0; texts[i].size() < length; ++i) {
    for (const char c : alphabet) texts.push_back(texts[i] + c);
  }
  return texts;
}

// No pieces add up to half a surrogate pair or to NUL, which Serin refuses and Java does not.
std::vector<std::string> RandomTexts(size_t count) {
  const std::vector<std::string> pieces{"g",  "h",       "n",       "t",     "r",  "f",  "=",
                                        ":",  " ",       " ",       "\t",    "\f", "\n", "\r\n",
                                        "\r", "\\\n",    "\\\r\n",  "\\",    "#",  "!",  "# ",
                                        "中", "\\u00e9", "\\u003D", "\\u20", "🙂"};
  std::mt19937 random(1);
  std::vector<std::string> texts(count);
  for (std::string& text : texts) {
    for (size_t left = random() % 40; left > 0; --left) text += pieces[random() % pieces.size()];
  }
  return texts;
}

TEST(JavaPropertiesTest, AgreesOnCornerCasesEveryShortTextAndRandomOnes) {
  std::vector<std::string> texts = CornerCases();
  for (const auto& more : {EveryTextUpTo(5, "n= #\\\r\n"), RandomTexts(10'000)}) {
    texts.insert(texts.end(), more.begin(), more.end());
  }
  ExpectAgreement(texts);
}

TEST(JavaPropertiesTest, AgreesOnTheJdksOwnSecurityFile) {
  const std::string text = JdksSecurityFile();
  EXPECT_GT(Must(ParseProperties(text)).properties.entries.size(), 30);
  ExpectAgreement({text});
}

using JavaImportTest = StackTest;

TEST_F(JavaImportTest, TheJdksSecurityFileIsServedAndExportedAsJavaReadsIt) {
  const std::string text = JdksSecurityFile();
  const std::string target = app() + "/dev";

  const Outcome imported = Serin({"import", target, WriteFile("java.security", text)});
  ASSERT_EQ(imported.exit_code, 0) << imported.err;
  Publish();

  const Values served = Served();
  EXPECT_GT(served.size(), 30);
  EXPECT_THAT(ReadWithJava(kReader, {text, Serin({"export", target}).out}),
              ::testing::ElementsAre(Reading(served), Reading(served)));
}

}  // namespace
}  // namespace serin::test
