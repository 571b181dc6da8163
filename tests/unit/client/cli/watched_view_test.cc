#include "client/cli/commands/config/watched_view.h"

#include "google/protobuf/text_format.h"

#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

class CliWatchedViewTest : public ::testing::Test {
 protected:
  void SetUp() override {
    Must(Apply(R"(id: "1" values {key: "a" value: "1"} values {key: "b" value: "2"})"));
  }

  absl::StatusOr<std::vector<cli::ValueChange>> Apply(const std::string& text) {
    client::v1::View next;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &next));
    return view_.Apply(next);
  }

  cli::WatchedView view_;
};

TEST_F(CliWatchedViewTest, ChangesLeaveOtherKeysAlone) {
  EXPECT_THAT(Must(Apply(R"(id: "2" base_id: "1" values {key: "c"} deleted_keys: "a")")),
              ElementsAre(cli::ValueChange{"a", "1", {}}, cli::ValueChange{"c", {}, ""}));
  EXPECT_THAT(view_.values, ElementsAre(Pair("b", "2"), Pair("c", "")));
}

TEST_F(CliWatchedViewTest, AWholeViewReplacesEveryKey) {
  EXPECT_THAT(Must(Apply(R"(id: "2" values {key: "b" value: "3"})")),
              ElementsAre(cli::ValueChange{"a", "1", {}}, cli::ValueChange{"b", "2", "3"}));
  EXPECT_THAT(Must(Apply("")), ElementsAre(cli::ValueChange{"b", "3", {}}));
  EXPECT_EQ(view_.id, "");
}

TEST_F(CliWatchedViewTest, RefusesChangesFromAnotherView) {
  EXPECT_FALSE(Apply(R"(id: "3" base_id: "2" deleted_keys: "a")").ok());
  EXPECT_THAT(view_.values, ElementsAre(Pair("a", "1"), Pair("b", "2")));
}

}  // namespace
}  // namespace serin::test
