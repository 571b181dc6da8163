#include "admin-service/gates/cohorts.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace serin::admin {
namespace {

// Builds a session. Times are seconds since the step began, and it is now 60.
class Seen {
 public:
  // An SDK client that was there before the step, and has applied the parent's release.
  explicit Seen(const std::string& id, const std::string& ip = "") {
    it_.reports = it_.streams = true;
    it_.client.set_id(id);
    it_.client.set_ip(ip);
    it_.client.set_watching(true);
    it_.client.set_state(v1::Client::STATE_APPLIED);
    it_.client.set_progress(v1::Client::PROGRESS_CURRENT);
    From(-100);
  }
  static Seen Apollo(const std::string& ip) {
    Seen seen("", ip);
    seen.it_.reports = seen.it_.streams = false;
    seen.it_.client.set_state(v1::Client::STATE_DELIVERED);
    return seen;
  }

  Seen& On() {
    it_.has_change = it_.should_have_change = true;
    return *this;
  }
  Seen& OnlyMeant() {
    it_.should_have_change = true;
    it_.client.set_progress(v1::Client::PROGRESS_PENDING);
    return *this;
  }
  Seen& Rejecting() {
    it_.client.set_state(v1::Client::STATE_REJECTED);
    it_.client.set_progress(v1::Client::PROGRESS_REJECTED);
    return *this;
  }
  Seen& From(int second) {
    it_.client.mutable_connect_time()->set_seconds(kStart + second);
    return *this;
  }
  Seen& Until(int second) {
    it_.client.mutable_depart_time()->set_seconds(kStart + second);
    if (!it_.streams) it_.poll_end_time = At(second);
    return NotWatching();
  }
  Seen& NotWatching() {
    it_.client.set_watching(false);
    return *this;
  }
  Seen& WithItsReplicaLost() {
    it_.client.set_replica_lost(true);
    return *this;
  }
  Seen& StartedLastButOnceAt(int second) {
    it_.previous_start_time = At(second);
    return *this;
  }

  static Cohorts Count(const std::vector<Seen>& sessions) {
    std::vector<Observation> observations;
    observations.reserve(sessions.size());
    for (const Seen& seen : sessions) observations.push_back(seen.it_);
    return CohortsOf(observations, At(0), At(60));
  }
  static std::string OnBranch(const std::vector<Seen>& sessions) {
    return Count(sessions).on.ShortDebugString();
  }

 private:
  static constexpr int64_t kStart = 1000;
  static absl::Time At(int second) { return absl::FromUnixSeconds(kStart + second); }

  Observation it_;
};

TEST(CohortsTest, CountsEachSideByWhatItWasSent) {
  const Cohorts cohorts =
      Seen::Count({Seen("a").On(), Seen("b").On().Rejecting(), Seen::Apollo("10.0.0.1").On(),
                   Seen("c").OnlyMeant(), Seen("d"), Seen("e").Rejecting()});

  EXPECT_EQ(cohorts.on.ShortDebugString(), "clients: 3 reporting: 2 rejected: 1 pending: 1");
  EXPECT_EQ(cohorts.off.ShortDebugString(), "clients: 2 reporting: 2 rejected: 1");
  EXPECT_EQ(cohorts.served, 2);
  EXPECT_EQ(cohorts.served_reporting, 1);
  EXPECT_EQ(cohorts.served_polling, 1);
}

TEST(CohortsTest, ARejectionOfTheParentIsNotOneOfTheBranch) {
  EXPECT_EQ(Seen::OnBranch({Seen("a").Rejecting().OnlyMeant()}), "pending: 1");
}

TEST(CohortsTest, ThoseThatLeftBeforeTheStepOrBeforeTheChangeSayNothing) {
  const Cohorts cohorts = Seen::Count(
      {Seen("a").On().Rejecting().Until(-1), Seen("b").Until(-1), Seen("c").OnlyMeant().Until(5)});

  EXPECT_EQ(cohorts.on.ShortDebugString(), "");
  EXPECT_EQ(cohorts.off.ShortDebugString(), "");
}

TEST(CohortsTest, AClientHasThreeSecondsToComeBack) {
  const Cohorts cohorts =
      Seen::Count({Seen("a").On().Until(57), Seen("b").On().Until(58), Seen("c").Until(1)});

  EXPECT_EQ(cohorts.on.vanished(), 1);
  EXPECT_EQ(cohorts.leaving, 1);
  EXPECT_EQ(cohorts.served, 0);
  EXPECT_EQ(cohorts.off.vanished(), 1);
}

TEST(CohortsTest, OneRestartIsForgivenAndTwoAreNot) {
  EXPECT_EQ(Seen::OnBranch({Seen("a").On().Until(5), Seen("a").On().From(6)}),
            "clients: 1 reporting: 1");
  EXPECT_EQ(Seen::OnBranch(
                {Seen("a").On().From(9), Seen("a").On().Until(5), Seen("a").On().From(6).Until(7)}),
            "clients: 1 reporting: 1 restarting: 1");
}

TEST(CohortsTest, ARejectionOutlivesARestart) {
  EXPECT_EQ(Seen::OnBranch({Seen("a").On().Rejecting().Until(5), Seen("a").On().From(6)}),
            "clients: 1 reporting: 1 rejected: 1");
}

TEST(CohortsTest, ProcessesOfOneHostAreCountedApart) {
  EXPECT_EQ(Seen::OnBranch({Seen("a").On().Until(5), Seen("a").From(-50).On()}),
            "clients: 2 reporting: 2 vanished: 1");
  // Each restarts once.
  EXPECT_EQ(Seen::OnBranch({Seen("a").On().Until(5), Seen("a").On().From(6),
                            Seen("a").On().Until(7), Seen("a").On().From(8)}),
            "clients: 2 reporting: 2");
}

TEST(CohortsTest, AClientThatPollsIsRestartingOnceItHasStartedTwiceInTheStep) {
  EXPECT_EQ(Seen::OnBranch({Seen::Apollo("10.0.0.1").On().StartedLastButOnceAt(-1),
                            Seen::Apollo("10.0.0.2").On().StartedLastButOnceAt(1),
                            Seen::Apollo("10.0.0.3").On().Until(9)}),
            "clients: 3 vanished: 1 restarting: 1");
}

TEST(CohortsTest, AClientOfALostReplicaIsStrandedUntilItTurnsUp) {
  const Seen lost = Seen("a").On().WithItsReplicaLost();
  const Seen moved_on = Seen(lost).Until(5);

  EXPECT_EQ(Seen::Count({lost}).stranded, 1);
  EXPECT_EQ(Seen::Count({moved_on}).stranded, 1);
  EXPECT_EQ(Seen::Count({moved_on}).on.vanished(), 0);
  for (const int second : {-3, 3}) {
    const Cohorts cohorts = Seen::Count({moved_on, Seen("a").On().From(second)});
    EXPECT_EQ(cohorts.stranded, 0);
    EXPECT_EQ(cohorts.on.ShortDebugString(), "clients: 1 reporting: 1");
  }
}

TEST(CohortsTest, AnotherProcessOfItsHostDoesNotHideAStrandedClient) {
  EXPECT_EQ(Seen::Count({Seen("a").On().WithItsReplicaLost(), Seen("a").On().From(-50)}).stranded,
            1);
}

TEST(CohortsTest, AnAddressWithAnyClientOnTheBranchIsNotOffIt) {
  const Cohorts cohorts = Seen::Count(
      {Seen("a", "10.0.0.1").On(), Seen("b", "10.0.0.1"), Seen("c", "10.0.0.2"),
       Seen("pending", "10.0.0.3").OnlyMeant(), Seen("left", "10.0.0.4").Until(-1),
       Seen("crashed", "10.0.0.5").On().Until(1), Seen::Apollo("10.0.0.6").On().NotWatching()});

  EXPECT_THAT(cohorts.on_addresses, ::testing::ElementsAre("10.0.0.1", "10.0.0.5", "10.0.0.6"));
  EXPECT_THAT(cohorts.off_addresses, ::testing::ElementsAre("10.0.0.2"));
}

TEST(CohortsTest, NamesAClientOnceAndByItsWorstTrouble) {
  const auto troubles_of = [](const Seen& first, const Seen& last) {
    std::vector<v1::Verdict::Suspect::Trouble> troubles;
    for (const auto& one : Seen::Count({first, Seen("a").On().From(6).Until(7), last}).suspects)
      troubles.push_back(one.trouble());
    return troubles;
  };
  const Seen first = Seen("a").On().Until(5);

  EXPECT_THAT(troubles_of(first, Seen("a").On().OnlyMeant().From(9)),
              ::testing::ElementsAre(v1::Verdict::Suspect::TROUBLE_RESTARTING));
  EXPECT_THAT(troubles_of(first, Seen("a").On().From(9).WithItsReplicaLost()),
              ::testing::ElementsAre(v1::Verdict::Suspect::TROUBLE_RESTARTING));
  EXPECT_THAT(troubles_of(Seen(first).Rejecting(), Seen("a").On().From(9)),
              ::testing::ElementsAre(v1::Verdict::Suspect::TROUBLE_REJECTED));
}

TEST(CohortsTest, NamesTheWorstTwentySuspectsOnTheBranch) {
  std::vector<Seen> sessions{Seen("off").Rejecting(), Seen("y").On().Until(1),
                             Seen("z").On().Rejecting()};
  for (int i = 0; i < 30; ++i) sessions.push_back(Seen(absl::StrCat("a", i)).OnlyMeant());

  const Cohorts cohorts = Seen::Count(sessions);

  ASSERT_EQ(cohorts.suspects.size(), 20);
  EXPECT_EQ(cohorts.suspects[0].client().id(), "z");
  EXPECT_EQ(cohorts.suspects[1].client().id(), "y");
  EXPECT_EQ(cohorts.suspects[2].trouble(), v1::Verdict::Suspect::TROUBLE_PENDING);
}

}  // namespace
}  // namespace serin::admin
