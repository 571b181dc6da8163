#include "common/model/formats/properties.h"

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "rapidcheck.h"

#include "common/model/limits.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using std::string_literals::operator""s;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using ValuesByKey = std::map<std::string, std::string>;

Properties ReadProperties(absl::string_view text) { return Must(ParseProperties(text)).properties; }

ValuesByKey ValuesIn(const Properties& properties) {
  ValuesByKey values;
  for (const Property& property : properties.entries) values[property.key] = property.value;
  return values;
}

// tests/compat compares far more cases with Java itself.
TEST(ParsePropertiesTest, ReadsJavasSeparatorsContinuationsAndEscapes) {
  for (const auto& [text, values] : std::vector<std::pair<std::string, ValuesByKey>>{
           {"", {}},
           {"a=1\nb:2\r\nc 3\rd\f4", {{"a", "1"}, {"b", "2"}, {"c", "3"}, {"d", "4"}}},
           {"  a = : 1 ", {{"a", ": 1 "}}},
           {"a\n=b", {{"a", ""}, {"", "b"}}},
           {"a=1,\\\r\n   # 2", {{"a", "1,# 2"}}},
           {"a=1\\\\\nb=2", {{"a", "1\\"}, {"b", "2"}}},
           {"# not continued\\\na=1", {{"a", "1"}}},
           {R"(a\ b\==\t\n\q\u4e2D\uD83D\uDE42)", {{"a b=", "\t\nq中🙂"}}},
           {"a=\\u00\\\n  41\\u0000", {{"a", "A\0"s}}}}) {
    EXPECT_EQ(ValuesIn(ReadProperties(text)), values) << text;
  }
}

TEST(ParsePropertiesTest, RefusesWhatIsNotTextWithItsLine) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"\npath=C:\\users", "line 2: \\u must be followed by four hex digits"},
           {"a=\\u12", "line 1: \\u must"},
           {"\\u12=34", "line 1: \\u must"},
           {"a=\\u+123", "line 1: \\u must"},
           {"a=1\\\r\n 2\\\r\n \\uZZZZ\\\r\n 3", "line 3: \\u must"},
           {"a=\\uD83D", "line 1: \\uD83D is half of a surrogate pair"},
           {"a=\\uD83D\\u0041", "line 1: \\uD83D is half"},
           {"a=\\uDE42\\uD83D", "line 1: \\uDE42 is half"},
           {"\na\\u0000=1", "line 2: a key cannot hold NUL"},
           {"\n\n# \0"s, "line 3: a comment cannot hold NUL"}}) {
    EXPECT_THAT(ParseProperties(text), FailsWith(reasons::kSyntaxError, message)) << text;
  }
}

TEST(ParsePropertiesTest, KeepsEveryCommentAndBlankLine) {
  const Properties expected{.entries = {{"a", "1", "About a.\n\n More.", "# Header\n\n"},
                                        {"b", "2", "", "  ! old style\n#tight\n# \n"},
                                        {"c", "3", "", "#\n"}},
                            .trailer = "\n# The end\n"};
  const std::string text =
      "# Header\n\n# About a.\n#\n#  More.\na=1\n  ! old style\n#tight\n# \nb=2\n#\nc=3\n"
      "\n# The end\n";
  EXPECT_EQ(ReadProperties(text), expected);
  EXPECT_EQ(WriteProperties(expected), text);
}

TEST(ParsePropertiesTest, ARepeatedKeyKeepsItsFirstPlaceItsLastValueAndAllItsComments) {
  const ParsedProperties parsed = Must(ParseProperties("# old\na=1\nb=2\n# new\na=3\n"));
  EXPECT_EQ(WriteProperties(parsed.properties), "# old\n# new\na=3\nb=2\n");
  EXPECT_THAT(parsed.warnings, ElementsAre(HasSubstr("line 5: key \"a\" is also on line 2")));
}

TEST(ParsePropertiesTest, CountsTheWarningsThatItLeavesOut) {
  const std::string text = absl::StrJoin(std::vector<std::string>(101, "a=1"), "\n");
  const std::vector<std::string> warnings = Must(ParseProperties(text)).warnings;
  ASSERT_EQ(warnings.size(), 21);
  EXPECT_THAT(warnings.back(), HasSubstr("80 more"));
}

TEST(ParsePropertiesTest, LimitsAKeyByItsUnescapedSize) {
  const std::string almost(limits::kKeyBytes - 1, 'k');
  EXPECT_THAT(ParseProperties(almost + "\\u0041=1"), IsOk());
  EXPECT_THAT(ParseProperties("\n" + almost + "é=1"),
              FailsWith(reasons::kLimitExceeded, "line 2: key"));
}

TEST(ParsePropertiesTest, StopsAtTheFirstKeyTooMany) {
  std::string text;
  for (size_t i = 0; i < limits::kNamespaceKeys; ++i) absl::StrAppend(&text, i, "\n");
  EXPECT_THAT(ParseProperties(text + "0=again"), IsOk());
  EXPECT_THAT(ParseProperties(text + "one-more\n\\unread"),
              FailsWith(reasons::kLimitExceeded, "line 20001: too many keys"));
}

TEST(ParsePropertiesTest, LimitsRepeatedKeys) {
  const std::string text = absl::StrJoin(std::vector<std::string>(100'002, "a"), "\n");
  EXPECT_THAT(ParseProperties(text),
              FailsWith(reasons::kLimitExceeded, "line 100002: too many repeated keys"));
}

TEST(ParsePropertiesTest, LimitsKeysValuesAndCommentsTogether) {
  // The preamble, comment, key and trailer take 1 + 1 + 1 + 4 bytes.
  const auto with_value_of = [](size_t bytes) {
    return absl::StrCat("\n# c\nk=", std::string(bytes, 'v'), "\n# t\n");
  };
  EXPECT_THAT(ParseProperties(with_value_of(limits::kNamespaceBytes - 7)), IsOk());
  EXPECT_THAT(ParseProperties(with_value_of(limits::kNamespaceBytes - 6)),
              FailsWith(reasons::kLimitExceeded, "4 MiB"));
  EXPECT_THAT(ParseProperties(std::string(limits::kMessageBytes + 1, ' ')),
              FailsWith(reasons::kLimitExceeded, "33,554,432 bytes"));
}

TEST(WritePropertiesTest, EscapesOnlyWhatJavaNeedsAndWhatCannotBeSeen) {
  EXPECT_EQ(WriteProperties({.entries = {{"url", "jdbc:pg://db:5432/a?b=c#d !"},
                                         {"名", "🙂"},
                                         {"#a b=c:#", "  x"},
                                         {"\uFEFF", "\t\r\n\f\0\x7F\u0085"s}}}),
            "url=jdbc:pg://db:5432/a?b=c#d !\n"
            "名=🙂\n"
            "\\#a\\ b\\=c\\:#=\\  x\n"
            "\\uFEFF=\\t\\r\\n\\f\\u0000\\u007F\\u0085\n");
}

TEST(WritePropertiesTest, BackslashNStaysTwoCharacters) {
  const Properties regex{.entries = {{"pattern", R"(^\d+\n\\$\)"}, {"next", "1"}}};
  EXPECT_EQ(ReadProperties(WriteProperties(regex)), regex);
}

TEST(WritePropertiesTest, ACommentCannotBecomeAKey) {
  EXPECT_EQ(WriteProperties({.entries = {{"a", "1", "x\nb=2\rc=3\\", "d=4"}}, .trailer = "e=5"}),
            "# d=4\n# x\n# b=2\n# c=3\\\na=1\n# e=5\n");
}

TEST(WritePropertiesTest, ReplacesBytesThatAreNotUtf8) {
  EXPECT_EQ(WriteProperties({.entries = {{"a", "caf\xE9"}}}), "a=caf\uFFFD\n");
}

// Text in which the characters that mean something to the format are common.
std::string AnyPropertiesText(const std::string& extra_piece = "") {
  const std::vector<std::string> pieces{"a",  "b",  "n",   "=",  ":",      " ",         "\t",
                                        "\f", "\n", "\r",  "\\", "\\\n",   "#",         "\n# ",
                                        "!",  "中", "\n#", "🙂", "\uFEFF", extra_piece, "\x01"};
  return absl::StrJoin(*rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)),
                       "");
}

template <typename Check>
testing::AssertionResult HoldsForSeededInputs(const Check& check) {
  const rc::detail::TestResult result = rc::detail::checkTestable(
      check, rc::detail::TestMetadata{}, rc::detail::TestParams{.seed = 1, .maxSuccess = 500});
  if (result.is<rc::detail::SuccessResult>()) return testing::AssertionSuccess();
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  return testing::AssertionFailure() << report.str();
}

TEST(PropertiesRoundTripTest, AnyKeysAndValuesSurviveWhateverTheComments) {
  EXPECT_TRUE(HoldsForSeededInputs([] {
    const std::string nul(1, '\0');
    Properties properties{.trailer = AnyPropertiesText(nul)};
    for (int i = 0; i < 2; ++i) {
      properties.entries.push_back({AnyPropertiesText("u"), AnyPropertiesText(nul),
                                    AnyPropertiesText(nul), AnyPropertiesText(nul)});
    }
    RC_ASSERT(ValuesIn(ReadProperties(WriteProperties(properties))) == ValuesIn(properties));
  }));
}

TEST(PropertiesRoundTripTest, WhatWasParsedSurvivesWhole) {
  EXPECT_TRUE(HoldsForSeededInputs([] {
    const Properties parsed = ReadProperties(AnyPropertiesText("\nrepeated=\\u00e9\n"));
    RC_ASSERT(ReadProperties(WriteProperties(parsed)) == parsed);
  }));
}

}  // namespace
}  // namespace serin::test
