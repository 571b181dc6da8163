#include "admin-service/gates/members.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "common/base/to_vector.h"

namespace serin::admin {
namespace {

// Builds a session. Times are seconds since the step began.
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
  Seen& SayingGoodbye() {
    it_.client.set_said_goodbye(true);
    return *this;
  }
  Seen& StartedAt(int second) {
    it_.start_time = At(second);
    return *this;
  }

  // Each member in words.
  static std::vector<std::string> Members(const std::vector<Seen>& sessions) {
    const std::vector<Observation> observations = Observations(sessions);
    std::vector<std::string> all;
    for (const verdict::Member& member : MembersOf(observations, At(0), At(0))) {
      std::string& text =
          all.emplace_back(absl::StrCat(member.name, " from ", Second(member.start_time)));
      if (member.end_time != absl::InfinitePast())
        absl::StrAppend(&text, " ended ", Second(member.end_time));
      for (const auto& [is_so, word] : {std::pair(!member.alive, " gone"),
                                        {member.has_change, " on"},
                                        {member.pending, " pending"},
                                        {member.rejected, " rejected"},
                                        {member.stranded, " stranded"},
                                        {member.said_goodbye, " goodbye"}}) {
        if (is_so) text += word;
      }
    }
    return all;
  }
  static Addresses AddressesIn(const std::vector<Seen>& sessions) {
    return AddressesOf(Observations(sessions), At(0));
  }

 private:
  static constexpr int64_t kStart = 1000;
  static absl::Time At(int second) { return absl::FromUnixSeconds(kStart + second); }
  static int64_t Second(absl::Time time) { return absl::ToUnixSeconds(time) - kStart; }
  static std::vector<Observation> Observations(const std::vector<Seen>& sessions) {
    return ToVector(sessions, [](const Seen& seen) { return seen.it_; });
  }

  Observation it_;
};

using ::testing::ElementsAre;

TEST(MembersTest, EachNameIsOneMemberOnTheSideThatItWasSent) {
  EXPECT_THAT(
      Seen::Members({Seen("a").On(), Seen("b").On().Rejecting(), Seen::Apollo("10.0.0.1").On(),
                     Seen("c").OnlyMeant(), Seen("d").Until(5).SayingGoodbye()}),
      ElementsAre("10.0.0.1 from -100 on", "a from -100 on", "b from -100 on rejected",
                  "c from -100 pending", "d from -100 ended 5 gone goodbye"));
}

TEST(MembersTest, OnlyARejectionOfTheChangeSinceTheStepCounts) {
  EXPECT_THAT(
      Seen::Members({Seen("a").Rejecting().OnlyMeant(), Seen("b").On().Rejecting().Until(-1)}),
      ElementsAre("a from -100 pending", "b from -100 ended -1 gone on"));
}

TEST(MembersTest, ARejectionOutlivesARestart) {
  EXPECT_THAT(Seen::Members({Seen("a").On().Rejecting().Until(5), Seen("a").On().From(6)}),
              ElementsAre("a from 6 ended 5 on rejected"));
}

TEST(MembersTest, ALiveProcessSaysWhichSideItsNameIsOn) {
  EXPECT_THAT(Seen::Members({Seen("a").On().From(3).Until(5), Seen("a")}),
              ElementsAre("a from 3 ended 5"));
}

TEST(MembersTest, AClientThatPollsHasEndedWheneverItStartsAgain) {
  EXPECT_THAT(
      Seen::Members({Seen::Apollo("10.0.0.1").StartedAt(7), Seen::Apollo("10.0.0.2").Until(9)}),
      ElementsAre("10.0.0.1 from 7 ended 7", "10.0.0.2 from -100 ended 9 gone"));
}

TEST(MembersTest, OneThatOnlyFetchesCountsOnlyIfItIsNew) {
  EXPECT_THAT(Seen::Members({Seen::Apollo("10.0.0.1").NotWatching().StartedAt(7),
                             Seen::Apollo("10.0.0.2").NotWatching().From(2).StartedAt(7),
                             Seen::Apollo("10.0.0.3").NotWatching().From(2)}),
              ElementsAre("10.0.0.2 from 7 ended 7 gone"));
}

TEST(MembersTest, AClientOfALostReplicaIsStrandedUntilItTurnsUp) {
  const Seen lost = Seen("a").On().WithItsReplicaLost();
  const Seen moved_on = Seen(lost).Until(5);

  EXPECT_THAT(Seen::Members({lost}), ElementsAre("a from -100 on stranded"));
  EXPECT_THAT(Seen::Members({moved_on}), ElementsAre("a from -100 gone on stranded"));
  EXPECT_THAT(Seen::Members({moved_on, Seen("a").On().From(3)}), ElementsAre("a from 3 on"));
}

TEST(MembersTest, AnotherProcessOfItsHostDoesNotHideAStrandedClient) {
  EXPECT_THAT(Seen::Members({Seen("a").On().WithItsReplicaLost(), Seen("a").On().From(-50)}),
              ElementsAre("a from -50 on stranded"));
}

TEST(MembersTest, AnAddressWithAnyClientOnTheBranchIsNotOffIt) {
  const Addresses addresses = Seen::AddressesIn(
      {Seen("a", "10.0.0.1").On(), Seen("b", "10.0.0.1"), Seen("c", "10.0.0.2"),
       Seen("pending", "10.0.0.3").OnlyMeant(), Seen("left", "10.0.0.4").Until(-1),
       Seen("crashed", "10.0.0.5").On().Until(1), Seen::Apollo("10.0.0.6").On().NotWatching()});

  EXPECT_THAT(addresses.on_branch, ElementsAre("10.0.0.1", "10.0.0.5", "10.0.0.6"));
  EXPECT_THAT(addresses.off_branch, ElementsAre("10.0.0.2"));
}

}  // namespace
}  // namespace serin::admin
