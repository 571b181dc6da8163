#include <algorithm>
#include <random>

#include "absl/strings/str_split.h"

#include "client/cli/output/line_diff.h"
#include "client/cli/output/printable.h"
#include "client/cli/output/table.h"
#include "client/cli/output/values.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;

std::vector<std::string> TextsOf(const std::vector<cli::Line>& lines) {
  std::vector<std::string> texts(lines.size());
  std::ranges::transform(lines, texts.begin(), &cli::Line::text);
  return texts;
}

TEST(CliPrintableTest, EscapesWhatWouldSteerATerminalAndKeepsOtherText) {
  EXPECT_EQ(cli::PrintableLine("\x1b[2J\a\u009b\x7f"), R"(\u001b[2J\u0007\u009b\u007f)");
  EXPECT_EQ(cli::PrintableLine("a\r\nb\t商店🚀"), "a\\r\\nb\t商店🚀");
  EXPECT_EQ(cli::PrintableText("a\r\nb\rc\n"), "a\r\nb\\rc\n");
  EXPECT_EQ(cli::PrintableLine("\x9b!\xe5"), "\ufffd!\ufffd");
}

TEST(CliTableTest, AlignsByCharactersAndKeepsEachRowOnOneLine) {
  EXPECT_THAT(TextsOf(cli::Tabulate({{"USER", "NOTE"}, {"zoë", "a\nb"}, {"grace", ""}})),
              ElementsAre("USER   NOTE", "zoë    a\\nb", "grace"));
}

TEST(CliDiffTest, TellsALineBreakFromABackslashAndAnEmptyValueFromNone) {
  EXPECT_THAT(TextsOf(cli::AsDiff(Format::kProperties, {{"re", "a\\n", "a\n"}, {"new", {}, ""}})),
              ElementsAre(R"(-re=a\\n)", R"(+re=a\n)", "+new="));
}

TEST(CliLineDiffTest, ShowsDistantChangesAsSeparateHunks) {
  EXPECT_THAT(TextsOf(cli::LineDiff("a\n1\n2\n3\n4\n5\n6\n7\nz\n", "A\n1\n2\n3\n4\n5\n6\n7\nz")),
              ElementsAre("@@ -1,4 +1,4 @@", "-a", "+A", " 1", " 2", " 3", "@@ -6,4 +6,4 @@", " 5",
                          " 6", " 7", "-z", "+z", "\\ No newline at end of file"));
  EXPECT_THAT(TextsOf(cli::LineDiff("", "a\n")), ElementsAre("@@ -0,0 +1,1 @@", "+a"));
  EXPECT_THAT(cli::LineDiff("a\n", "a\n"), ::testing::IsEmpty());
}

// What `patch` would make of `before`, whose lines all end in a line break.
std::string Patched(const std::string& before, const std::vector<cli::Line>& diff) {
  const std::vector<std::string> lines = absl::StrSplit(before, '\n', absl::SkipEmpty());
  std::string after;
  size_t next = 0;
  const auto copy_until = [&](size_t end) {
    while (next < end) after += lines.at(next++) + "\n";
  };
  for (const auto& [text, colour] : diff) {
    if (text[0] == '@') {
      copy_until(std::max<size_t>(std::stoul(text.substr(4)), 1) - 1);
      continue;
    }
    if (text[0] != '+' && lines.at(next++) != text.substr(1)) return "the patch does not apply";
    if (text[0] != '-') after += text.substr(1) + "\n";
  }
  copy_until(lines.size());
  return after;
}

TEST(CliLineDiffTest, AlwaysTurnsTheOldTextIntoTheNew) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const size_t distinct_lines = 1 + (random() % 30);
    std::string before;
    std::string after;
    for (size_t count = random() % 60; count > 0; --count) {
      const std::string line = absl::StrCat(random() % distinct_lines, "\n");
      if (random() % 10 != 0) before += line;
      if (random() % 10 != 0) after += line;
    }
    ASSERT_EQ(Patched(before, cli::LineDiff(before, after)), after) << before;
  }
}

TEST(CliLineDiffTest, FindsTwoEditsFarApartAmongIdenticalLines) {
  std::string same;
  for (int i = 0; i < 100'000; ++i) same += "x\n";
  EXPECT_EQ(cli::LineDiff("a\n" + same + "b\n", "c\n" + same + "d\n").size(), 12);
}

}  // namespace
}  // namespace serin::test
