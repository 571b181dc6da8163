// One scene at a time, without noise. tests/simulation has the rates.

#include "admin-service/verdict/look.h"

#include <functional>
#include <span>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include "admin-service/verdict/share.h"

namespace serin::admin::verdict {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

// Clients that have run for an hour. Each takes 100 requests every 5 seconds, of which 1 fails.
class LookTest : public ::testing::Test {
 protected:
  void Start(int size, double percent) {
    for (int i = 0; i < size; ++i) Add().start_time -= absl::Hours(1);
    RunFor(300);
    SetStep(percent);
  }

  void Reset() {
    fleet_.members.clear();
    fleet_.percents.clear();
    memory_.Clear();
    found_ = {};
  }

  Member& Add() {
    const int number = static_cast<int>(fleet_.members.size());
    return fleet_.members.emplace_back(Member{.name = absl::StrCat(number),
                                              .alive = true,
                                              .start_time = fleet_.now,
                                              .share = 0,
                                              .hash = number});
  }

  void SetStep(double percent) {
    fleet_.percents = {percent};
    LookOnce();
  }

  void Promote() {
    NotePass(memory_);
    fleet_.percents.clear();
    fleet_.needs_controls = true;
    for (Member& member : fleet_.members) {
      member.share.reset();
      member.has_change = member.should_have_change = true;
    }
  }

  void Kill(Member& member, bool says_goodbye = false) const {
    if (!std::exchange(member.alive, false)) return;
    member.end_time = fleet_.now;
    member.said_goodbye = says_goodbye;
  }

  // Stops at a breach, and returns it.
  std::string RunFor(int seconds) {
    for (int i = 1; i <= seconds && found_.breach.empty(); ++i) {
      fleet_.now += absl::Seconds(1);
      for (Member& member : fleet_.members) live_(member);
      if (absl::ToUnixSeconds(fleet_.now) % 5 == 0) AddRound();
      LookOnce();
    }
    return found_.breach;
  }

  std::vector<std::string> On() const {
    std::vector<std::string> names;
    for (const Member& member : fleet_.members) {
      if (member.alive && member.has_change) names.push_back(member.name);
    }
    return names;
  }

  Fleet fleet_{.now = absl::FromUnixSeconds(1'800'000'000), .sample_interval = absl::Seconds(5)};
  Tolerance tolerance_;
  std::function<void(Member&)> live_ = [](Member&) {};
  std::function<void(const Member&, Sample&)> serve_ = [](const Member&, Sample&) {};
  Finding found_;
  std::set<std::string> reached_;

 private:
  void AddRound() {
    Round& round = fleet_.rounds.emplace_back(Round{fleet_.now});
    for (const Member& member : fleet_.members) {
      Sample sample{member.name, 5, 100, 1, 0.1};
      serve_(member, sample);
      if (member.alive && sample.seconds > 0) round.samples.push_back(sample);
    }
  }

  void LookOnce() {
    found_ = Look(fleet_, tolerance_, absl::Minutes(5), memory_);
    fleet_.rounds.clear();
    if (fleet_.percents.empty() || !found_.breach.empty()) return;
    for (Member& member : fleet_.members) {
      member.should_have_change = member.named || std::ranges::count(found_.picked, &member) > 0;
      if (member.alive) member.has_change = member.should_have_change;
      if (member.has_change) reached_.insert(member.name);
    }
  }

  Memory memory_;
};

TEST(ShareTest, IsRoundedUpButNotByRoundingErrors) {
  EXPECT_EQ(CountFor(1, 6), 1);
  EXPECT_EQ(CountFor(7, 100), 7);
  EXPECT_EQ(CountFor(10, 101), 11);
  EXPECT_EQ(CountFor(50, 0), 0);
}

TEST_F(LookTest, AStepKeepsItsShareAsClientsComeAndGo) {
  Start(20, 10);
  EXPECT_THAT(On(), SizeIs(2));

  for (int i = 0; i < 21; ++i) Add();
  RunFor(60);
  EXPECT_THAT(On(), SizeIs(5));

  for (int i = 11; i < 41; ++i) Kill(fleet_.members[i], /*says_goodbye=*/true);
  EXPECT_EQ(RunFor(60), "");
  EXPECT_THAT(On(), SizeIs(2));
}

TEST_F(LookTest, AStepPrefersClientsWithTraffic) {
  serve_ = [](const Member& member, Sample& sample) {
    if (member.hash < 15) sample.requests = sample.errors = 0;
  };

  Start(20, 1);

  EXPECT_THAT(On(), ::testing::ElementsAre("15"));
}

TEST_F(LookTest, ErrorsThatFollowTheChangeAreBlamedOnIt) {
  serve_ = [](const Member& member, Sample& sample) { sample.errors = member.has_change ? 30 : 1; };
  Start(20, 1);

  EXPECT_EQ(
      RunFor(30),
      "errors rose from 1% to 30% on 1 of 1 client that got the change, against 1% on 19 others; "
      "it followed the change to 1 more");
  EXPECT_THAT(reached_, SizeIs(2));
  EXPECT_THAT(found_.verdict.series(), ::testing::Not(IsEmpty()));
}

TEST_F(LookTest, OneSickProcessIsTakenOffAndTheChangeCleared) {
  Start(20, 1);
  serve_ = [](const Member& member, Sample& sample) {
    sample.errors = member.name == "0" ? 30 : 1;
  };

  RunFor(10);
  EXPECT_THAT(found_.suspicion, HasSubstr("trying it on other clients"));
  EXPECT_THAT(On(), ::testing::ElementsAre("1"));

  EXPECT_EQ(RunFor(120), "");
  EXPECT_EQ(found_.suspicion, "");
}

TEST_F(LookTest, AnIncidentIsNotBlamedBeforeOrAfterThePromotion) {
  Start(20, 50);
  for (const bool is_promoted : {false, true}) {
    serve_ = [](const Member&, Sample& sample) { sample = {sample.name, 5, 100, 60, 2.0}; };
    EXPECT_EQ(RunFor(120), "") << is_promoted;
    serve_ = [](const Member&, Sample&) {};
    EXPECT_EQ(RunFor(300), "") << is_promoted;
    Promote();
  }
}

TEST_F(LookTest, AfterThePromotionHarmToTheLastClientsAloneIsBlamed) {
  Start(20, 50);
  RunFor(60);
  Promote();
  serve_ = [](const Member& member, Sample& sample) {
    sample.mean_latency = member.hash >= 10 ? 1 : 0.1;
  };

  EXPECT_THAT(RunFor(60), HasSubstr("mean latency rose from 100 ms to 1.0 s on 10 of 10 clients"));
}

TEST_F(LookTest, ClientsThatStopServingOrBeingScrapedAreBlamedOnIt) {
  serve_ = [](const Member& member, Sample& sample) {
    if (member.has_change) sample.seconds = 0;
  };
  Start(20, 1);

  EXPECT_THAT(RunFor(120), HasSubstr("requests fell from 20/s to"));
  EXPECT_THAT(reached_, SizeIs(2));
}

TEST_F(LookTest, AnIgnoredSignalIsNotHeldAgainstIt) {
  tolerance_.ignored = {v1::SIGNAL_LATENCY};
  serve_ = [](const Member& member, Sample& sample) {
    sample.mean_latency = member.has_change ? 1 : 0.1;
  };
  Start(20, 50);

  EXPECT_EQ(RunFor(300), "");
}

TEST_F(LookTest, DeathThatFollowsTheChangeIsBlamedOnIt) {
  // An application may well stop cleanly on a value that it cannot use.
  live_ = [this](Member& member) {
    if (member.has_change) Kill(member, /*says_goodbye=*/true);
  };
  Start(20, 1);

  EXPECT_THAT(RunFor(30),
              HasSubstr("vanished or kept restarting, against 0 of 19 others; it followed"));
  EXPECT_THAT(reached_, SizeIs(2));
}

TEST_F(LookTest, ARollingRestartMayTakeTheClientsWithTheChangeFirst) {
  for (const auto& [percent, surges] :
       {std::pair(10, true), {10, false}, {20, true}, {20, false}}) {
    SCOPED_TRACE(absl::StrCat(percent, "%, surge ", surges));
    Reset();
    Start(10, percent);
    const auto add_two = [this] {
      Add();
      Add();
      return RunFor(6);
    };
    for (int batch = 0; batch < 5; ++batch) {
      if (surges) add_two();
      std::vector<Member*> old;
      for (Member& member : std::span(fleet_.members).first(10)) {
        if (member.alive) old.push_back(&member);
      }
      std::ranges::stable_partition(old, &Member::has_change);
      for (Member* member : std::span(old).first(2)) Kill(*member, /*says_goodbye=*/true);
      RunFor(6);
      if (!surges) add_two();
    }
    EXPECT_EQ(RunFor(120), "");
    EXPECT_EQ(found_.suspicion, "");
  }
}

class NeededRestartTest : public LookTest {
 protected:
  static bool HasRestarted(const Member& member) { return member.end_time != absl::InfinitePast(); }

  // Runs up to the moment when a client with the change has started again.
  Member& RestartOneAt(double percent) {
    live_ = [](Member& member) {
      if (member.alive) member.needs_restart = member.has_change && !HasRestarted(member);
    };
    Start(10, percent);
    RunFor(10);
    EXPECT_EQ(found_.witnesses, 0);
    Member& member = *std::ranges::find_if(fleet_.members, &Member::has_change);
    Kill(member, /*says_goodbye=*/true);
    RunFor(20);
    EXPECT_EQ(found_.suspicion, "");
    EXPECT_TRUE(member.should_have_change);
    member.alive = true;
    member.start_time = fleet_.now;
    return member;
  }
};

TEST_F(NeededRestartTest, AClientKeepsTheChangeThroughItAndIsAWitnessOnceWarm) {
  const Member& restarted = RestartOneAt(10);

  EXPECT_EQ(RunFor(55), "");
  EXPECT_EQ(found_.witnesses, 0);
  EXPECT_EQ(RunFor(10), "");
  EXPECT_EQ(found_.witnesses, 1);
  EXPECT_THAT(On(), ElementsAre(restarted.name));
}

TEST_F(NeededRestartTest, ARestartedClientMayBeSlowerButNotGrossly) {
  for (const double factor : {2, 10}) {
    serve_ = [factor](const Member& member, Sample& sample) {
      sample.mean_latency = HasRestarted(member) ? 0.1 * factor : 0.1;
    };
    Reset();
    RestartOneAt(10);
    RunFor(200);
    EXPECT_EQ(found_.breach.empty() && found_.suspicion.empty(), factor == 2) << found_.breach;
    if (factor > 2) {
      EXPECT_THAT(found_.breach, HasSubstr("latency rose"));
    }
  }
}

TEST_F(NeededRestartTest, ThoseThatHaveYetToRestartExcuseNeitherErrorsNorACrash) {
  serve_ = [](const Member& member, Sample& sample) {
    if (HasRestarted(member)) sample.errors = sample.requests;
  };
  for (const double percent : {10, 50}) {
    Reset();
    RestartOneAt(percent);
    EXPECT_THAT(RunFor(150), ContainsRegex("errors rose .* on 1 of 1 client")) << percent;

    Reset();
    Member& crashing = RestartOneAt(percent);
    RunFor(2);
    Kill(crashing);
    EXPECT_THAT(RunFor(10), HasSubstr("1 of 1 client that got the change vanished")) << percent;
  }
}

TEST_F(LookTest, LossesWithinTheMarginAreForgiven) {
  Start(100, 50);
  RunFor(30);
  tolerance_.loss_margin = 45;
  for (int i = 0; i < 20; ++i) Kill(fleet_.members[i]);
  EXPECT_EQ(RunFor(20), "");

  tolerance_.loss_margin = 5;
  EXPECT_THAT(RunFor(1), HasSubstr("20 of 60 clients that got the change vanished"));
}

TEST_F(LookTest, ADeployThatTakesTheOldestIsNotBlamedThoughTheyHadTheChange) {
  for (int i = 0; i < 200; ++i) Add().start_time -= absl::Hours(1) - absl::Seconds(i);
  RunFor(300);
  SetStep(5);
  RunFor(10);
  ASSERT_THAT(On(), ::testing::Each(SizeIs(1)));

  for (int i = 0; i < 15; ++i) Kill(fleet_.members[i]);

  EXPECT_EQ(RunFor(120), "");
}

TEST_F(LookTest, AfterThePromotionAScaleDownOfTheYoungestIsNotBlamed) {
  Start(100, 50);
  RunFor(60);
  Promote();
  RunFor(1);
  for (int i = 0; i < 30; ++i) {
    Member& member = Add();
    member.has_change = member.should_have_change = true;
  }
  RunFor(310);

  for (int i = 100; i < 130; ++i) Kill(fleet_.members[i]);

  EXPECT_EQ(RunFor(60), "");
}

TEST_F(LookTest, ASecondLookDoesNotGrowWithTheFleet) {
  Start(100, 1);
  serve_ = [](const Member& member, Sample& sample) {
    sample.errors = member.name == "0" ? 30 : 1;
  };
  RunFor(10);
  ASSERT_THAT(found_.suspicion, HasSubstr("trying it on other clients"));

  Add();
  RunFor(1);
  EXPECT_THAT(On(), SizeIs(1));

  EXPECT_EQ(RunFor(120), "");
  EXPECT_THAT(On(), SizeIs(2));
}

TEST_F(LookTest, HarmIsBlamedHoweverFewClientsHaveTraffic) {
  for (const int measured : {1, 2, 4}) {
    Reset();
    serve_ = [measured](const Member& member, Sample& sample) {
      sample.errors = member.has_change ? 30 : 1;
      if (member.hash < 10 - measured) sample.seconds = 0;
    };
    Start(10, 30);

    EXPECT_THAT(RunFor(120), HasSubstr("errors rose")) << measured;
  }
}

TEST_F(LookTest, AStepThatHasTooManyKeepsItsOnlyWitness) {
  int busy = -1;
  serve_ = [&busy](const Member& member, Sample& sample) {
    if (member.hash != busy) sample.requests = sample.errors = 0;
  };
  Start(10, 30);
  busy = 9;
  RunFor(120);

  for (int second = 0; second < 30; ++second) {
    RunFor(1);
    ASSERT_THAT(On(), ::testing::AllOf(SizeIs(3), ::testing::Contains("9")));
  }
}

TEST_F(LookTest, AnOldLossThatIsStillOnFileDoesNotKeepTheNextStepSmall) {
  Start(6, 10);
  RunFor(66);
  Kill(fleet_.members[0]);
  RunFor(10);
  ASSERT_THAT(found_.suspicion, HasSubstr("trying it on other clients"));
  RunFor(60);
  ASSERT_EQ(found_.suspicion, "");

  SetStep(50);

  EXPECT_THAT(On(), SizeIs(3));
}

TEST_F(LookTest, AChangeThatKillsSlowlyDoesNotWalkThroughTheFleet) {
  std::map<std::string, int> seconds_on;
  live_ = [&](Member& member) {
    if (member.has_change && ++seconds_on[member.name] > 100) Kill(member);
  };
  Start(20, 1);

  EXPECT_THAT(RunFor(400), HasSubstr("vanished"));
  EXPECT_LE(reached_.size(), 3);
}

TEST_F(LookTest, ASickClientThatNoOtherCanReplaceFailsTheStepOnlyIfItStaysSick) {
  Start(20, 0.01);
  fleet_.members[0].named = true;
  const auto errors = [this](double count) {
    serve_ = [count](const Member& member, Sample& sample) {
      sample.errors = member.named ? count : 1;
    };
  };

  errors(30);
  EXPECT_EQ(RunFor(30), "");
  errors(1);
  EXPECT_EQ(RunFor(300), "");
  errors(30);
  EXPECT_THAT(RunFor(90), HasSubstr("errors rose"));
}

}  // namespace
}  // namespace serin::admin::verdict
