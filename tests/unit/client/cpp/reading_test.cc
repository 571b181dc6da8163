#include <chrono>
#include <cstdlib>
#include <deque>
#include <stdexcept>
#include <thread>

#include "client/cpp/state_cell.h"
#include "serin/sdk/client.h"
#include "tests/unit/client/cpp/sdk_files.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SdkReadingTest : public SdkFilesTest {
 protected:
  sdk::Snapshot Load(sdk::Options options) {
    options.local_directory = directory();
    options.logger = Logger();
    return sdk::Client(std::move(options)).snapshot();
  }

  sdk::Snapshot WithValue(const std::string& value) { return Load({.overrides = {{"k", value}}}); }
};

TEST_F(SdkReadingTest, NumbersAndBooleansAreStrictButForSpace) {
  EXPECT_EQ(WithValue(" -010 ").GetInt("k"), -10);
  EXPECT_EQ(WithValue("1e3").GetDouble("k"), 1000.0);
  EXPECT_EQ(WithValue("On ").GetBool("k"), true);
  EXPECT_EQ(WithValue("FALSE").GetBool("k", true), false);
  for (const char* bad : {"", "8x", "1.5", "9223372036854775808"}) {
    EXPECT_EQ(WithValue(bad).GetInt("k", 7), 7) << bad;
  }
  for (const char* bad : {"", "1,5", "nan", "1e999"}) {
    EXPECT_EQ(WithValue(bad).GetDouble("k"), std::nullopt) << bad;
  }
  EXPECT_EQ(WithValue("ture").GetBool("k", true), true);
  EXPECT_EQ(WithValue("").GetString("k", "fallback"), "");
  EXPECT_EQ(WithValue("").GetString("other", "fallback"), "fallback");
}

TEST_F(SdkReadingTest, DurationsTakeApollosAndGosSpellings) {
  const std::map<std::string, int64_t> milliseconds = {{"250", 250},
                                                       {"1.5s", 1500},
                                                       {"1H30M", 5'400'000},
                                                       {"1d", 86'400'000},
                                                       {"2d3h4m5s123ms", 183'845'123}};
  for (const auto& [text, count] : milliseconds) {
    EXPECT_EQ(WithValue(text).GetDuration("k"), std::chrono::milliseconds(count)) << text;
  }
  for (const char* bad : {"", "d", "-5s", "5 minutes", "inf", "1h2d", "1e30d", "1.5"}) {
    EXPECT_EQ(WithValue(bad).GetDuration("k"), std::nullopt) << bad;
  }
}

TEST_F(SdkReadingTest, AListComesWholeFromTheFirstPlaceThatHasIt) {
  Write("first.yaml", "short: [x]\nnone: []\ncommas: ['a,b', c]");
  Write("second.json", R"({"short": [1, 2, 3], "forced": [1, 2]})");
  const sdk::Snapshot config =
      Load({.namespaces = {"first.yaml", "second.json"}, .overrides = {{"forced", " a, b ,,"}}});
  EXPECT_THAT(*config.GetList("short"), ElementsAre("x"));
  EXPECT_THAT(*config.GetList("commas"), ElementsAre("a,b", "c"));
  EXPECT_THAT(*config.GetList("forced"), ElementsAre("a", "b"));
  EXPECT_THAT(config.GetList("none", {"fallback"}), ElementsAre());
  EXPECT_THAT(config.GetList("missing", {"fallback"}), ElementsAre("fallback"));
}

TEST_F(SdkReadingTest, OverridesThenNamespacesThenVariablesThenTheDefault) {
  Write("application.properties", "a=first\nb=first\n");
  Write("db.yaml", "{a: second, b: second, SDK_TEST_C: second}");
  setenv("SDK_TEST_C", "variable", 1);
  setenv("SDK_TEST_D", "variable", 1);
  const sdk::Snapshot config =
      Load({.namespaces = {"application", "db.yaml"}, .overrides = {{"a", "override"}}});
  unsetenv("SDK_TEST_C");
  unsetenv("SDK_TEST_D");
  EXPECT_EQ(config.Find("a"), "override");
  EXPECT_EQ(config.Find("b"), "first");
  EXPECT_EQ(config.Find("SDK_TEST_C"), "second");
  EXPECT_EQ(config.Find("SDK_TEST_D"), "variable");
  EXPECT_EQ(config.Find("e"), std::nullopt);
  EXPECT_THAT(config.Keys(), ElementsAre("SDK_TEST_C", "a", "b"));
  EXPECT_EQ(config.source(), sdk::Source::kLocal);
}

TEST_F(SdkReadingTest, ANamespaceCanBeReadAsAFile) {
  Write("application.properties", "\xEF\xBB\xBFz = 1\r\na: two\\nlines\r\n");
  Write("page.txt", "as it is\r\n");
  const sdk::Snapshot config = Load({.namespaces = {"application", "page.txt", "absent.xml"}});
  EXPECT_EQ(config.GetFile("Application.properties"), "a=two\\nlines\nz=1\n");
  EXPECT_EQ(config.GetFile("page.txt"), "as it is\r\n");
  EXPECT_EQ(config.GetFile("absent.xml"), std::nullopt);
  EXPECT_EQ(config.source(), sdk::Source::kNone);
  EXPECT_THAT(logged(), HasSubstr("absent.xml is empty"));
}

TEST_F(SdkReadingTest, ABadLocalFileIsNamed) {
  Write("db.yaml", "a: [1");
  EXPECT_THAT([&] { Load({.namespaces = {"db.yaml"}}); },
              ::testing::ThrowsMessage<std::invalid_argument>(HasSubstr("db.yaml\": ")));
  EXPECT_THAT([&] { Load({.validator = [](const sdk::Snapshot&) { return "no pool"; }}); },
              ::testing::ThrowsMessage<std::invalid_argument>(HasSubstr("no pool")));
}

std::shared_ptr<const sdk::State> StateNumbered(int number) {
  const sdk::FixedValues fixed{.overrides = {{"n", std::to_string(number)}}};
  return std::make_shared<const sdk::State>(std::make_shared<sdk::FixedValues>(fixed),
                                            std::vector<sdk::Layer>());
}

int NumberIn(const sdk::StateCell& cell) {
  std::shared_ptr<const sdk::State> keep;
  return std::stoi(*cell.Peek(keep).Find("n"));
}

TEST(SdkStateCellTest, OneThreadCanReadManyClients) {
  std::deque<sdk::StateCell> cells(40);
  for (int i = 0; i < 40; ++i) cells[i].Store(StateNumbered(i));
  for (int i = 0; i < 80; ++i) EXPECT_EQ(NumberIn(cells[i % 40]), i % 40);
}

TEST(SdkStateCellTest, ReadersOnlyEverMoveForward) {
  constexpr int kLast = 5000;
  sdk::StateCell cell;
  cell.Store(StateNumbered(0));
  const auto read = [&] {
    for (int seen = 0; seen < kLast;) {
      const int now = NumberIn(cell);
      ASSERT_GE(now, std::exchange(seen, now));
    }
  };
  const std::jthread one(read);
  const std::jthread other(read);
  for (int i = 1; i <= kLast; ++i) cell.Store(StateNumbered(i));
}

}  // namespace
}  // namespace serin::test
