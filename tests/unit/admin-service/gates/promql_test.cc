#include "admin-service/gates/promql.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "gtest/gtest.h"

namespace serin::admin {
namespace {

TEST(PromqlTest, FindsTheMetricsAndNothingElse) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"up", "up"},
      {"vector(1) + 1e3 - .5 * Inf", ""},
      {R"(sum(rate(errors{code=~"5..",path="a} b"}[5m])) / sum(rate(total[5m:10s])))",
       "errors total"},
      {"sum by (job, ip) (a) / SUM(b) WITHOUT (ip)", "a b"},
      {"a / on (ip) group_left (zone) b unless ignoring () c", "a b c"},
      {"a * on (ip) group_right b", "a b"},
      {"a offset 1h30m > bool job:b:rate5m @ start()", "a job:b:rate5m"},
      {R"(label_replace(a, "to", 'it\'s', `from\`, "x") or b)", "a b"},
      {"a # and not_this\n or b", "a b"},
      {R"({__name__="a"} or {__name__=~"b"} or {__name__!="c",job="d"})", "a"},
      {R"(a{job="cut off\)", "a"},
  };
  for (const auto& [query, metrics] : cases) {
    EXPECT_EQ(absl::StrJoin(MetricsIn(query), " "), metrics) << query;
  }
}

TEST(PromqlTest, AnAddressPatternNeedsNoBackslashAndIsNeverEmpty) {
  EXPECT_EQ(AddressPattern({"10.0.0.1", "::1"}), "(10[.]0[.]0[.]1|[[]?::1[]]?)");
  EXPECT_EQ(AddressPattern({}), "(no-clients)");
}

TEST(PromqlTest, ShortensTheRangesThatReachTooFarBack) {
  const auto within_20s = [](const std::string& query) {
    return WithRangesWithin(query, absl::Seconds(20)).text;
  };

  EXPECT_EQ(within_20s("rate(a[5m]) / rate(b[ 10s ]) + rate(c[1w])"),
            "rate(a[20000ms]) / rate(b[ 10s ]) + rate(c[20000ms])");
  EXPECT_EQ(within_20s("max_over_time(rate(a[1m])[1h:5s])"),
            "max_over_time(rate(a[10000ms])[10000ms:5s])");
  for (const char* kept : {R"(a{b=~"[5m]"})", "rate(a[5m] offset 1d)", "a # [5m]", "a[", "a[]"}) {
    EXPECT_EQ(within_20s(kept), kept);
  }
}

TEST(PromqlTest, KnowsWhenAShorterRangeMakesASumTooLow) {
  const auto share = [](const std::string& query) {
    return WithRangesWithin(query, absl::Seconds(20)).share;
  };

  EXPECT_EQ(share("sum(increase(orders[80s]))"), 0.25);
  EXPECT_EQ(share("increase(orders[10s])"), 1);
  EXPECT_EQ(share("rate(orders[5m])"), 1);
  EXPECT_EQ(share("increase(good[5m]) / increase(all[5m])"), 1);
}

TEST(PromqlTest, ASelectorIsANameWithMatchersAndNothingMore) {
  for (const char* good : {"jobs", "a:b{}", R"(jobs { a = "}", b!~'x', })"})
    EXPECT_TRUE(CheckSelector(good).ok()) << good;
  for (const char* bad :
       {"", "{a=\"b\"}", "rate(jobs[1m])", "a or b", "a{b}", "a{b=\"c}", "a{b=\"c\"}[1m]", "1a"}) {
    EXPECT_FALSE(CheckSelector(bad).ok()) << bad;
  }
  EXPECT_EQ(Narrowed(R"(jobs { a = "}" })", "_sum", "x=\"y\""), R"(jobs_sum{x="y",a="}"})");
}

}  // namespace
}  // namespace serin::admin
