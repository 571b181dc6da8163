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

}  // namespace
}  // namespace serin::admin
