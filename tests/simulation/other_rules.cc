#include "tests/simulation/other_rules.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "admin-service/verdict/share.h"

namespace serin::simulation {
namespace {

// Each value, and whether it is from a client with the change.
using Values = std::vector<std::pair<double, bool>>;

// By the normal approximation, with the correction for ties.
bool IsHigherByRank(Values values) {
  constexpr double kCriticalZ = 2.326;
  std::ranges::sort(values);
  const auto all = static_cast<double>(values.size());
  double on = 0;
  double rank_sum = 0;
  double ties = 0;
  for (size_t first = 0, last = 0; first < values.size(); first = last) {
    double on_here = 0;
    for (; last < values.size() && values[last].first == values[first].first; ++last) {
      if (values[last].second) ++on_here;
    }
    const auto tied = static_cast<double>(last - first);
    on += on_here;
    rank_sum += on_here * static_cast<double>(first + last + 1) / 2;
    ties += (tied * tied * tied) - tied;
  }
  const double variance = on * (all - on) / 12 * (all + 1 - (ties / (all * (all - 1))));
  return variance > 0 && rank_sum - (on * (all + 1) / 2) > kCriticalZ * std::sqrt(variance);
}

std::set<std::string> PickByHash(const World& world, double percent) {
  std::vector<admin::verdict::Member> members = world.Members();
  std::erase_if(members, [](const auto& member) { return !member.alive; });
  std::ranges::sort(members, {}, &admin::verdict::Member::hash);
  members.resize(admin::verdict::CountFor(percent, static_cast<int>(members.size())));
  std::set<std::string> names;
  for (const auto& member : members) names.insert(member.name);
  return names;
}

bool FailsStep(World& world, Rule rule, double percent) {
  Values errors;
  Values latencies;
  int failed_checks = 0;
  for (int minute = 0; minute < kBake / 60; ++minute) {
    const std::set<std::string> on = PickByHash(world, percent);
    world.Assign(on, percent);
    for (int i = 0; i < 60 / kInterval; ++i) world.Advance();
    double requests = 0;
    double failures = 0;
    double seconds = 0;
    for (const admin::verdict::Round& round : world.TakeRounds()) {
      for (const admin::verdict::Sample& sample : round.samples) {
        if (!sample.mean_latency) continue;
        const bool is_on = on.contains(sample.name);
        errors.emplace_back(sample.errors / sample.requests, is_on);
        latencies.emplace_back(*sample.mean_latency, is_on);
        if (!is_on) continue;
        requests += sample.requests;
        failures += sample.errors;
        seconds += sample.requests * *sample.mean_latency;
      }
    }
    // A check without data fails.
    if (requests == 0 || failures > 0.01 * requests || seconds > 1.5 * kUsualLatency * requests)
      ++failed_checks;
  }
  if (rule == Rule::kThreshold) return failed_checks >= 5;
  return IsHigherByRank(std::move(errors)) || IsHigherByRank(std::move(latencies));
}

}  // namespace

Outcome RollOutByOtherRule(World& world, Rule rule) {
  world.TakeRounds();
  for (size_t step = 0; step < kSteps.size(); ++step) {
    if (FailsStep(world, rule, kSteps.at(step))) return {step, world.now(), world.reached()};
  }
  return {.seconds = world.now(), .reached = world.reached()};
}

}  // namespace serin::simulation
