#include "tests/simulation/rollout.h"

#include "admin-service/verdict/judge.h"
#include "admin-service/verdict/share.h"
#include "tests/simulation/other_rules.h"

namespace serin::simulation {
namespace {

// Does with the judge what the stages of a real rollout do.
class JudgedRollout {
 public:
  explicit JudgedRollout(World& world) : world_(world) {}

  Outcome Run() {
    for (size_t step = 0; step < kSteps.size(); ++step) {
      const v1::Verdict last = Bake(kSteps.at(step));
      if (last.outcome() == v1::Verdict::OUTCOME_FAILED) {
        return {step, world_.now(), world_.reached(), last.message()};
      }
      admin::verdict::NotePass(memory_);
    }
    const double promotion = world_.now();
    world_.Promote();
    for (; world_.now() < promotion + kBake; world_.Advance()) {
      const std::string breach = Look(/*percent=*/0).breach;
      if (!breach.empty()) return {kSteps.size(), world_.now(), world_.reached(), breach};
    }
    return {.seconds = promotion, .reached = world_.reached()};
  }

 private:
  v1::Verdict Bake(double percent) {
    const double start = world_.now();
    internal::v1::HealthGateMemory gate;
    while (true) {
      const admin::verdict::Situation situation{.elapsed = absl::Seconds(world_.now() - start),
                                                .period = absl::Seconds(kInterval),
                                                .clients = Look(percent),
                                                .replica_report_age = absl::ZeroDuration(),
                                                .sample_interval = absl::Seconds(kInterval)};
      v1::Verdict verdict = admin::verdict::Judge(criteria_, situation, gate);
      if (verdict.outcome() == v1::Verdict::OUTCOME_FAILED ||
          verdict.outcome() == v1::Verdict::OUTCOME_PASSED) {
        return verdict;
      }
      world_.Advance();
    }
  }

  // Looks again after moving clients, as a real rollout does a moment later. 0 is after the
  // promotion.
  admin::verdict::Finding Look(double percent) {
    for (int looks = 1;; ++looks) {
      admin::verdict::Fleet fleet{.now = TimeAt(world_.now()) + absl::Milliseconds(looks),
                                  .since = TimeAt(0),
                                  .members = world_.Members(),
                                  .rounds = world_.TakeRounds(),
                                  .sample_interval = absl::Seconds(kInterval),
                                  .needs_controls = percent == 0};
      if (percent > 0) {
        fleet.percents = {percent};
        for (admin::verdict::Member& member : fleet.members) member.share = 0;
      }
      admin::verdict::Finding finding =
          admin::verdict::Look(fleet, criteria_.tolerance, criteria_.bake, memory_);
      std::set<std::string> names;
      for (const admin::verdict::Member* member : std::exchange(finding.picked, {}))
        names.insert(member->name);
      if (percent == 0 || !finding.breach.empty() || looks == 3 ||
          !world_.Assign(
              names, admin::verdict::PercentOfArrivals(percent, static_cast<int>(names.size())))) {
        return finding;
      }
    }
  }

  World& world_;
  const admin::verdict::Criteria criteria_{.bake = absl::Seconds(kBake)};
  admin::verdict::Memory memory_;
};

}  // namespace

Outcome RollOut(World& world, Rule rule) {
  const auto fleet = std::ranges::count_if(world.Members(), &admin::verdict::Member::alive);
  Outcome outcome =
      rule == Rule::kSerin ? JudgedRollout(world).Run() : RollOutByOtherRule(world, rule);
  outcome.fleet = static_cast<int>(fleet);
  return outcome;
}

}  // namespace serin::simulation
