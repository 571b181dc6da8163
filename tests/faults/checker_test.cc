#include "tests/faults/checker.h"

#include "gmock/gmock.h"

namespace serin::faults {
namespace {

// A sound history, which each test breaks in one place.
class CheckerTest : public testing::Test {
 protected:
  void Saw(const std::string& client, std::vector<Sight> sights) {
    history_.clients.at(client).sights = std::move(sights);
  }

  void ExpectOnly(int guarantee, const std::string& text) const {
    EXPECT_THAT(Check(history_),
                testing::ElementsAre(testing::FieldsAre(guarantee, testing::HasSubstr(text))));
  }

  // Two releases, a branch, its promotion, and a rollback to the first.
  History history_{
      .phases_by_app = {{"shop",
                         {{"v1", "v1", 10},
                          {"v2", "v2", 20},
                          {"v2", "v2+gray", 30},
                          {"v2+gray", "v2+gray", 40},
                          {"v1", "v1", 50}}}},
      .clients = {{"plain", {"shop", false, {{"v1", 11}, {"v2", 35}, {"v2+gray", 41}, {"v1", 51}}}},
                  {"canary", {"shop", true, {{"v1", 11}, {"v2+gray", 31}, {"v1", 60}}}}},
      .audits = {{.acknowledged = {"v1", "v2"}, .stored = {"v1", "v2"}}},
      .rests = {{"plain", "v2", "v2"}},
      .outage_reads = {{"replica", "shop", "v2"}},
      .trespasses = {{"viewer", false}},
      .configured_hosts = {"127.0.0.1:1"},
      .called_hosts = {"127.0.0.1:1"}};
};

TEST_F(CheckerTest, PassesASoundHistory) { EXPECT_THAT(Check(history_), testing::IsEmpty()); }

TEST_F(CheckerTest, FailsAHistoryWithoutEvidence) { EXPECT_THAT(Check({}), testing::SizeIs(6)); }

TEST_F(CheckerTest, FindsALostWrite) {
  history_.audits[0].stored.erase("v2");
  ExpectOnly(1, "is lost");
}

TEST_F(CheckerTest, FindsAWriteThatTookEffectTwice) {
  history_.audits[0].stored.insert("v2");
  ExpectOnly(1, "more than once");
}

TEST_F(CheckerTest, FindsAClientThatNeverCaughtUp) {
  history_.rests[0].held = "v1";
  ExpectOnly(2, "stayed on v1");
}

TEST_F(CheckerTest, FindsATornView) {
  Saw("plain", {{"v1", 11}, {"half of v2", 21}});
  ExpectOnly(3, "had not been published");
}

TEST_F(CheckerTest, FindsAViewFromBeforeItsWrite) {
  Saw("plain", {{"v2", 15}});
  ExpectOnly(3, "had not been published");
}

TEST_F(CheckerTest, FindsAClientThatWentBack) {
  Saw("plain", {{"v2", 21}, {"v1", 22}});
  ExpectOnly(3, "went back from v2");
}

TEST_F(CheckerTest, LetsAClientTakeWhatItSkippedForAViewThatItRejects) {
  Saw("canary", {{"v1", 11}, {"v2+gray", 31, /*is_rejected=*/true}, {"v2", 32}});
  EXPECT_THAT(Check(history_), testing::IsEmpty());

  Saw("canary", {{"v2", 21}, {"v2+gray", 31, /*is_rejected=*/true}, {"v1", 32}});
  ExpectOnly(3, "went back from v2");
}

TEST_F(CheckerTest, FindsABranchThatLeaked) {
  Saw("plain", {{"v2", 21}, {"v2+gray", 31}});
  ExpectOnly(4, "outside the branch");
}

TEST_F(CheckerTest, FindsAPromotedClientThatFlickered) {
  Saw("canary", {{"v2+gray", 31}, {"v2", 41}, {"v2+gray", 42}});
  ExpectOnly(4, "went back from v2+gray");
}

TEST_F(CheckerTest, LetsARolloutMoveAnyClientButACanary) {
  history_.phases_by_app.at("shop")[2].is_rollout = true;
  const std::vector<Sight> moved{{"v2+gray", 31}, {"v2", 32}, {"v2+gray", 41}};
  Saw("plain", moved);
  EXPECT_THAT(Check(history_), testing::IsEmpty());

  Saw("canary", moved);
  ExpectOnly(4, "canary went back from v2+gray");
}

TEST_F(CheckerTest, FindsAReplicaThatDidNotServe) {
  history_.outage_reads[0].view.reset();
  ExpectOnly(5, "had nothing");
}

TEST_F(CheckerTest, FindsACacheThatWasMadeUp) {
  history_.outage_reads[0].view = "v9";
  ExpectOnly(5, "had v9");
}

TEST_F(CheckerTest, FindsASnapshotThatIsNotKeptUp) {
  history_.outage_reads[0].since_tick = 45;
  ExpectOnly(5, "had v2");
}

TEST_F(CheckerTest, FindsAWriteWithoutTheRight) {
  history_.trespasses[0].succeeded = true;
  ExpectOnly(6, "viewer was let in");
}

TEST_F(CheckerTest, FindsACallToAStranger) {
  history_.called_hosts.insert("127.0.0.1:2");
  ExpectOnly(7, "127.0.0.1:2");
}

}  // namespace
}  // namespace serin::faults
