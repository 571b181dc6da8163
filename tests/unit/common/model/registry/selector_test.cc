#include "common/model/registry/selector.h"

#include <map>
#include <string>

#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

bool SelectorTakes(absl::string_view text, const std::map<std::string, std::string>& labels,
                   const std::map<std::string, std::string>& metadata) {
  return Must(registry::Selector::Parse(text))
      .Matches({labels.begin(), labels.end()}, {metadata.begin(), metadata.end()});
}

TEST(SelectorTest, EveryTermMustHoldWhicheverSideIsWrittenFirst) {
  const char* text =
      "CONSUMER.label.zone=PROVIDER.label.az & PROVIDER.label.v = CONSUMER.label.v\n";
  EXPECT_TRUE(SelectorTakes(text, {{"zone", "a"}, {"v", "2"}}, {{"az", "a"}, {"v", "2"}}));
  EXPECT_FALSE(SelectorTakes(text, {{"zone", "a"}, {"v", "2"}}, {{"az", "a"}, {"v", "1"}}));
  EXPECT_FALSE(SelectorTakes(text, {{"zone", "a"}, {"v", "2"}}, {{"zone", "a"}, {"v", "2"}}));
}

TEST(SelectorTest, ABlankSelectorOrAMissingLabelTakesEveryInstance) {
  EXPECT_TRUE(SelectorTakes(" ", {{"zone", "a"}}, {{"zone", "b"}}));
  EXPECT_TRUE(SelectorTakes("CONSUMER.label.zone = PROVIDER.label.zone", {}, {{"zone", "b"}}));
}

TEST(SelectorTest, RefusesWhatItWouldMisread) {
  for (const char* text :
       {"zone = a", "CONSUMER.label.a", "CONSUMER.label.a = CONSUMER.label.a",
        "CONSUMER.label.a != PROVIDER.label.a", "CONSUMER.label.a!=PROVIDER.label.a",
        "CONSUMER.label.a == PROVIDER.label.a", "CONSUMER.label. = PROVIDER.label.a",
        "CONSUMER.label.a = PROVIDER.label.a &", "CONSUMER.label.a = PROVIDER.label.a|b"}) {
    EXPECT_THAT(registry::Selector::Parse(text), FailsWith(reasons::kInvalidField, "terms like"))
        << text;
  }
}

}  // namespace
}  // namespace serin::test
