#include "common/model/formats/text.h"

#include <string>

#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using std::string_literals::operator""s;

TEST(DecodeTextTest, KeepsUtf8AndDropsOnlyALeadingByteOrderMark) {
  EXPECT_EQ(Must(DecodeText("")), "");
  EXPECT_EQ(Must(DecodeText("名=🙂\r\n")), "名=🙂\r\n");
  EXPECT_EQ(Must(DecodeText("\uFEFFa=\uFEFF")), "a=\uFEFF");
}

TEST(DecodeTextTest, RefusesOtherBytesWithTheirLineAndTheFlagToUse) {
  for (const auto& [bytes, line] : std::vector<std::pair<std::string, std::string>>{
           {"a=1\nb=caf\xE9\n", "line 2 "},
           {"a=1\r\n\r\n\xE9", "line 3 "},
           {"a=1\rb=\xE5\x90", "line 2 "},  // Cut short.
           {"\xC0\x80", "line 1 "},         // Overlong.
           {"\xED\xA0\x80", "line 1 "},     // A surrogate.
           {"\xFF\xFEk\0"s, "line 1 "},     // UTF-16, with and without a byte order mark.
           {"k\0=\0"s, "line 1 "}}) {
    EXPECT_THAT(DecodeText(bytes), FailsWith(reasons::kInvalidText, line)) << bytes;
    EXPECT_THAT(DecodeText(bytes), FailsWith(reasons::kInvalidText, "--encoding ISO-8859-1"));
  }
}

TEST(DecodeTextTest, ConvertsFromANamedEncoding) {
  EXPECT_EQ(Must(DecodeText("caf\xE9", "latin1")), "café");
  EXPECT_EQ(Must(DecodeText("\xD6\xD0\xCE\xC4", "GBK")), "中文");
  EXPECT_EQ(Must(DecodeText("\xFE\xFF\0k"s, "UTF-16")), "k");
  EXPECT_EQ(Must(DecodeText("\xFF\xFEk\0"s, "UTF-16LE")), "k");
  EXPECT_EQ(Must(DecodeText("", "GBK")), "");
}

TEST(DecodeTextTest, ConvertsALongTextToItsLastCharacter) {
  EXPECT_EQ(Must(DecodeText(std::string(100'000, '\xE9'), "latin1")).size(), 200'000);
  // This converter holds each letter back in case an accent follows.
  EXPECT_EQ(Must(DecodeText("ka", "CP1258")), "ka");
}

TEST(DecodeTextTest, NamesTheLineThatIsNotInTheNamedEncoding) {
  EXPECT_THAT(DecodeText("a\nb\n\xD6", "GBK"),
              FailsWith(reasons::kInvalidText, "line 3 is not \"GBK\""));
  EXPECT_THAT(DecodeText("k\0=\0"s, "latin1"), FailsWith(reasons::kInvalidText, "line 1 "));
}

TEST(DecodeTextTest, NamesAnUnknownEncoding) {
  EXPECT_THAT(DecodeText("a", "klingon"), FailsWith(reasons::kInvalidText, "\"klingon\""));
}

}  // namespace
}  // namespace serin::test
