#include "admin-service/rollout/engine/rollout_state.h"

#include <algorithm>
#include <random>
#include <set>

#include "absl/strings/str_join.h"

#include "tests/unit/admin-service/rollout/pipelines/reading.h"

namespace serin::test {
namespace {

using admin::Progress;
using admin::RolloutState;
using admin::TickId;
using v1::Rollout;

RolloutState BegunRollout(const std::string& yaml) {
  RolloutState state({}, absl::FromUnixSeconds(1'000'000));
  state.Begin(Must(PlanOnStarting(yaml)));
  return state;
}

// As the next transaction finds it.
RolloutState AfterTime(const RolloutState& state, absl::Duration time) {
  RolloutState later(state.stored(), state.now() + time);
  later.Advance();
  return later;
}

TEST(RolloutStateTest, APauseStopsTheClockOfAStageAndOfItsTimeout) {
  RolloutState state =
      AfterTime(BegunRollout("stages: [{type: echo, timeout: 10s}]"), absl::Seconds(4));
  Must(state.Pause("users/ann", ""));
  state = AfterTime(state, absl::Hours(5));
  EXPECT_EQ(state.NextTick({}), std::nullopt);
  Must(state.Resume("users/ann", ""));

  EXPECT_EQ(state.Elapsed(0), absl::Seconds(4));
  EXPECT_EQ(state.TimeToNextDeadline(), absl::Seconds(6));
  EXPECT_FALSE(AfterTime(state, absl::Milliseconds(5999)).ended());
  EXPECT_EQ(AfterTime(state, absl::Seconds(6)).rollout().status(), Rollout::STATUS_TERMINAL);
}

TEST(RolloutStateTest, AJudgmentGivenInTimeIsNotOvertakenByTheTimeout) {
  RolloutState state =
      AfterTime(BegunRollout("stages: [{type: approval, timeout: 10s}]"), absl::Seconds(9));
  state.Judge(0, Rollout::Judgment());

  EXPECT_EQ(AfterTime(state, absl::Seconds(3)).NextTick({}), TickId{.stage = 0});
}

TEST(RolloutStateTest, AFailingUndoIsTriedForEverWithPausesThatGrowToALimit) {
  RolloutState state = BegunRollout("stages: [{type: echo, undoable: true, timeout: 1s}]");
  Must(state.Abort("users/ann", ""));
  std::vector<int64_t> pauses;
  for (int i = 0; i < 8; ++i) {
    ASSERT_EQ(state.NextTick({}), (TickId{.stage = 0, .undo = true}));
    state.Record({.stage = 0, .undo = true}, Progress::Failed("down"), /*wrote=*/false);
    ASSERT_EQ(state.NextTick({}), std::nullopt);
    pauses.push_back(absl::ToInt64Seconds(state.TimeToNextDeadline()));
    state = AfterTime(state, state.TimeToNextDeadline());
  }

  EXPECT_THAT(pauses, ::testing::ElementsAre(1, 2, 4, 8, 16, 32, 32, 32));
  EXPECT_EQ(state.rollout().status(), Rollout::STATUS_ROLLING_BACK);
}

// A random graph, with random outcomes and operators, checked against what its events have said.
class RandomRollout {
 public:
  explicit RandomRollout(uint32_t seed) : random_(seed), state_(BegunRollout(MakePipeline())) {}

  const std::string& pipeline() const { return pipeline_; }
  const Rollout& rollout() const { return state_.rollout(); }

  void RunToItsEnd() {
    for (int result = 0; result < 5000 && !::testing::Test::HasFailure(); ++result) {
      TakeEvents();
      if (state_.ended()) {
        CheckTheEnd();
        return;
      }
      state_ = AfterTime(state_, absl::Milliseconds(Below(400)));
      if (!state_.events().empty()) continue;
      Below(8) == 0 ? Operate() : MakeAMove();
    }
    ADD_FAILURE() << "it has not ended";
  }

 private:
  struct Planned {
    std::vector<int> requisites;
    bool undoable = false;
    std::string on_failure;
  };

  int Below(size_t limit) { return static_cast<int>(random_() % limit); }

  std::string MakePipeline() {
    const std::vector<std::string> choices{"halt", "haltBranch", "haltBranchThenFail", "ignore"};
    stages_.resize(1 + Below(7));
    pipeline_ = "stages:\n";
    // The order in the file must mean nothing.
    std::vector<int> order;
    for (int i = 0; i < std::ssize(stages_); ++i) order.insert(order.begin() + Below(i + 1), i);
    for (int i = 0; i < std::ssize(stages_); ++i) {
      Planned& stage = stages_[i];
      for (auto earlier = order.begin(); *earlier != i; ++earlier) {
        if (Below(3) == 0) stage.requisites.push_back(*earlier);
      }
      stage.undoable = Below(3) > 0;
      stage.on_failure = choices[Below(choices.size())];
      absl::StrAppend(&pipeline_, "- {type: echo, refId: ", i, ", requisiteStageRefIds: [",
                      absl::StrJoin(stage.requisites, ","), "], undoable: ", stage.undoable ? 1 : 0,
                      ", onFailure: ", stage.on_failure, Below(4) == 0 ? ", timeout: 2s" : "",
                      "}\n");
    }
    return pipeline_;
  }

  bool HasPassed(int stage) const {
    const Rollout::Status status = rollout().stages(stage).status();
    return status == Rollout::STATUS_SUCCEEDED || status == Rollout::STATUS_FAILED_CONTINUE;
  }
  bool MayBegin(int stage) const {
    return std::ranges::all_of(stages_[stage].requisites, [this](int i) { return HasPassed(i); });
  }
  bool HasEnded(int stage) const { return std::ranges::count(ended_, stage) > 0; }

  void TakeEvents() {
    for (const v1::RolloutEvent& event : state_.events()) {
      if (event.stage().empty()) {
        rolling_back_ = rolling_back_ || event.status() == Rollout::STATUS_ROLLING_BACK;
        continue;
      }
      const int stage = std::stoi(event.stage());
      if (event.message() == "started") {
        EXPECT_TRUE(MayBegin(stage) && !rolling_back_ && begun_.insert(stage).second) << stage;
      } else if (event.status() != Rollout::STATUS_RUNNING && !HasEnded(stage)) {
        ended_.push_back(stage);
      }
    }
  }

  void Operate() {
    const bool running = !paused_ && !rolling_back_;
    if (Below(6) == 0) {
      EXPECT_THAT(state_.Abort("users/ann", ""), IsOk());
      aborted_ = aborted_ || !rolling_back_;
      paused_ = false;
    } else if (Below(2) == 0) {
      EXPECT_EQ(state_.Pause("users/ann", "").ok(), running);
      paused_ = paused_ || running;
    } else {
      EXPECT_EQ(state_.Resume("users/ann", "").ok(), std::exchange(paused_, false));
    }
  }

  void MakeAMove() {
    // As if a pass had run some of the ticks already.
    std::set<TickId> made;
    for (int i = 0; i < std::ssize(stages_); ++i) {
      if (Below(3) == 0) made.insert({.stage = i, .undo = rolling_back_});
    }
    EXPECT_TRUE(paused_ || state_.NextTick({}) ||
                state_.TimeToNextDeadline() < absl::InfiniteDuration())
        << "nothing will wake it";
    const std::optional<TickId> tick = state_.NextTick(made);
    if (!tick) return;
    EXPECT_FALSE(paused_);
    EXPECT_EQ(tick->undo, rolling_back_);
    EXPECT_TRUE(begun_.contains(tick->stage));
    EXPECT_EQ(HasEnded(tick->stage), tick->undo);
    const std::vector<Progress> outcomes{Progress::Done(""),     Progress::Done(""),
                                         Progress::Done(""),     Progress::Failed("no"),
                                         Progress::Retry("try"), Progress::Waiting("", {})};
    const Progress& progress = outcomes[Below(outcomes.size())];
    if (tick->undo) CheckUndo(tick->stage, progress);
    state_.Record(*tick, progress, /*wrote=*/false);
  }

  void CheckUndo(int stage, const Progress& progress) {
    EXPECT_TRUE(stages_[stage].undoable && !undone_.contains(stage)) << stage;
    for (auto later = ended_.rbegin(); later != ended_.rend() && *later != stage; ++later) {
      EXPECT_TRUE(!stages_[*later].undoable || undo_tried_.contains(*later))
          << stage << " is undone before " << *later;
    }
    if (progress.kind != Progress::Kind::kWaiting) undo_tried_.insert(stage);
    if (progress.kind == Progress::Kind::kDone) undone_.insert(stage);
  }

  void CheckTheEnd() const {
    bool fails = false;
    for (int i = 0; i < std::ssize(stages_); ++i) {
      EXPECT_EQ(HasEnded(i), begun_.contains(i)) << i;
      EXPECT_EQ(undone_.contains(i), rolling_back_ && stages_[i].undoable && begun_.contains(i));
      EXPECT_TRUE(rolling_back_ || begun_.contains(i) == MayBegin(i)) << i;
      const bool failed = begun_.contains(i) && !HasPassed(i);
      fails = fails || (failed && stages_[i].on_failure != "haltBranch");
    }
    const Rollout::Status by_itself = fails ? Rollout::STATUS_TERMINAL : Rollout::STATUS_SUCCEEDED;
    EXPECT_EQ(rollout().status(), aborted_ ? Rollout::STATUS_CANCELED : by_itself);
    EXPECT_EQ(rolling_back_, aborted_ || fails);
    EXPECT_EQ(state_.NextTick({}), std::nullopt);
  }

  std::mt19937 random_;
  std::vector<Planned> stages_;
  std::string pipeline_;
  RolloutState state_;

  std::set<int> begun_;
  std::vector<int> ended_;
  std::set<int> undo_tried_;
  std::set<int> undone_;
  bool paused_ = false;
  bool aborted_ = false;
  bool rolling_back_ = false;
};

TEST(RolloutStateTest, AnyRunRespectsItsGraphEndsAndUndoesEachBegunStageOnceInReverse) {
  constexpr uint32_t kRuns = 1500;
  const uint32_t first_seed = GTEST_FLAG_GET(random_seed) * kRuns;
  std::set<Rollout::Status> endings;
  for (uint32_t seed = first_seed; seed < first_seed + kRuns; ++seed) {
    RandomRollout run(seed);
    run.RunToItsEnd();
    ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n"
                               << run.pipeline() << run.rollout().DebugString();
    endings.insert(run.rollout().status());
  }
  EXPECT_EQ(endings.size(), 3);
}

}  // namespace
}  // namespace serin::test
