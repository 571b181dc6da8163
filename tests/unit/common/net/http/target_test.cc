#include "common/net/http/target.h"

#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

TEST(HttpTargetTest, APlusIsASpaceOnlyInTheQuery) {
  const http::Target target = Must(http::Target::Parse("/a+b/c%2Fd?x=1+2%2B3&y&x=later"));
  EXPECT_THAT(target.segments, testing::ElementsAre("a+b", "c/d"));
  EXPECT_EQ(target.Parameter("x"), "1 2+3");
  EXPECT_EQ(target.Parameter("y"), "");
  EXPECT_EQ(target.Parameter("absent"), "");
}

TEST(HttpTargetTest, SpareSlashesMakeNoDifference) {
  EXPECT_THAT(Must(http::Target::Parse("//a//b/")).segments, testing::ElementsAre("a", "b"));
  EXPECT_THAT(Must(http::Target::Parse("/")).segments, testing::IsEmpty());
}

TEST(HttpTargetTest, RefusesWhatIsNotEncoded) {
  for (const char* text : {"", "a", "/a?x=%", "/a?x=%zz", "/a?x={\"y\"}"}) {
    EXPECT_THAT(http::Target::Parse(text), FailsWith(reasons::kInvalidField, "percent-encode"))
        << text;
  }
}

TEST(HttpFormTest, TakesRawJsonAndKeepsTheOrder) {
  using testing::Pair;
  EXPECT_THAT(Must(http::ParseForm(R"(m={"a":"b=c"}&&x=1+%2B&m)")),
              testing::ElementsAre(Pair("m", R"({"a":"b=c"})"), Pair("x", "1 +"), Pair("m", "")));
  EXPECT_THAT(http::ParseForm("x=100%"), FailsWith(reasons::kInvalidField));
}

}  // namespace
}  // namespace serin::test
