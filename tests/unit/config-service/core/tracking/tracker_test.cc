#include "config-service/core/tracking/tracker.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "tests/support/fake_clock.h"

namespace serin::config {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class SilentSession final : public Session {
 public:
  void Describe(internal::v1::ClientSession& /*session*/) const override {}
};

class TrackerTest : public ::testing::Test {
 protected:
  void Fetched(const std::string& view_id) {
    const Layers layers{{{std::make_shared<const Release>()}}};
    tracker_.Fetched({client_, v1::Client::PROTOCOL_APOLLO, "", DefaultNamespace(), view_id, layers,
                      /*revision=*/1, /*will_poll=*/true});
  }

  std::string PollBegan(bool has_key = false) {
    return tracker_.PollBegan(client_, has_key, DefaultNamespace(), /*is_first=*/false);
  }

  Tracker::Batch TakeAfter(int seconds) {
    clock_.Advance(absl::Seconds(seconds));
    return tracker_.Take(100);
  }

  static internal::v1::ClientSession Only(const Tracker::Batch& batch) {
    EXPECT_THAT(batch.sessions, SizeIs(1));
    internal::v1::ClientSession session;
    batch.sessions.at(0)->Describe(session);
    return session;
  }

  test::FakeClock clock_;
  Tracker tracker_{clock_};
  const Client client_{.app = Id("shop")};
  const std::shared_ptr<const Session> stream_ = std::make_shared<SilentSession>();
};

TEST_F(TrackerTest, ARepeatedFetchIsReportedOnlyEveryFifteenSeconds) {
  Fetched("a");
  EXPECT_THAT(TakeAfter(14).sessions, SizeIs(1));
  Fetched("a");
  EXPECT_THAT(TakeAfter(1).sessions, IsEmpty());
  Fetched("a");
  EXPECT_THAT(TakeAfter(0).sessions, SizeIs(1));
}

TEST_F(TrackerTest, OfSeveralFetchesOnlyTheLatestIsReported) {
  Fetched("a");
  Fetched("b");

  EXPECT_EQ(Only(TakeAfter(0)).namespaces(0).view_id(), "b");
}

TEST_F(TrackerTest, APollWithAKeyNeverPassesForAFetchWithoutOne) {
  Fetched("a");
  const std::string key = Only(TakeAfter(0)).poll_key();

  EXPECT_EQ(PollBegan(/*has_key=*/false), key);
  EXPECT_NE(PollBegan(/*has_key=*/true), key);
}

TEST_F(TrackerTest, APollerHasLeftOnlyOnceItDoesNotPollAgain) {
  const std::string key = PollBegan();
  EXPECT_THAT(TakeAfter(0).polls.begun, ElementsAre(key));

  tracker_.PollEnded(key, PollEnding::kAnswered);
  EXPECT_THAT(TakeAfter(9).polls.ended, IsEmpty());
  PollBegan();
  EXPECT_THAT(TakeAfter(60).polls.ended, IsEmpty());

  tracker_.PollEnded(key, PollEnding::kClosedByClient);
  EXPECT_THAT(TakeAfter(4).polls.ended, IsEmpty());
  EXPECT_THAT(TakeAfter(2).polls.ended, ElementsAre(key));
}

TEST_F(TrackerTest, AnEndedStreamIsReportedOnceMoreAndForgotten) {
  tracker_.Changed(stream_);
  tracker_.Changed(stream_);
  EXPECT_THAT(TakeAfter(0).sessions, ElementsAre(stream_));
  tracker_.MarkAllChanged();
  EXPECT_THAT(TakeAfter(0).sessions, ElementsAre(stream_));

  tracker_.Ended(stream_);
  EXPECT_THAT(TakeAfter(0).sessions, ElementsAre(stream_));
  tracker_.MarkAllChanged();
  EXPECT_THAT(TakeAfter(0).sessions, IsEmpty());
}

TEST_F(TrackerTest, AReportThatFailsIsMadeAgain) {
  tracker_.Changed(stream_);
  const std::string key = PollBegan();

  tracker_.PutBack(TakeAfter(0));

  const Tracker::Batch again = TakeAfter(0);
  EXPECT_THAT(again.sessions, ElementsAre(stream_));
  EXPECT_THAT(again.polls.begun, ElementsAre(key));
}

TEST_F(TrackerTest, APauseHoldsReportsBackForFiveSecondsAtMost) {
  TakeAfter(0);
  const Tracker::ReportPause pause(tracker_);
  tracker_.Changed(stream_);

  EXPECT_THAT(TakeAfter(4).sessions, IsEmpty());
  EXPECT_THAT(TakeAfter(1).sessions, ElementsAre(stream_));
}

TEST_F(TrackerTest, AClientThatHasStoppedFetchingIsForgotten) {
  Fetched("a");
  TakeAfter(14);
  tracker_.Sweep();
  tracker_.MarkAllChanged();
  EXPECT_THAT(TakeAfter(2).sessions, SizeIs(1));

  tracker_.Sweep();
  tracker_.MarkAllChanged();
  EXPECT_THAT(TakeAfter(0).sessions, IsEmpty());
}

}  // namespace
}  // namespace serin::config
