#include "admin-service/verdict/weight.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "admin-service/verdict/traffic.h"

namespace serin::admin::verdict {
namespace {

// Before any control is seen, it is as if kPriorHurt of kPriorControls had been hurt.
constexpr double kPriorHurt = 0.1;
constexpr double kPriorControls = 10;
constexpr double kChanceWithoutControls = 0.25;

}  // namespace

double WeightOf(const std::vector<Unit>& units, bool has_controls) {
  constexpr std::array kShares{0.9, 0.2};
  std::array<double, kShares.size()> logs{};
  double hurt = 0;
  for (const Unit& unit : units) {
    // Each hurt subject makes it likelier that something else hurts both sides.
    const double chance =
        has_controls ? std::max(unit.least_chance, (unit.hurt_peers + hurt + kPriorHurt) /
                                                       (unit.peers + hurt + kPriorControls))
                     : kChanceWithoutControls;
    const double odds = std::exp(unit.score);
    const double ratio = odds / (1 - chance + (chance * odds));
    for (size_t i = 0; i < kShares.size(); ++i) {
      logs.at(i) += std::log(1 - kShares.at(i) + (kShares.at(i) * ratio));
    }
    if (unit.score >= kHurtScore) ++hurt;
  }
  // Without controls, that some are hurt says nothing.
  return has_controls ? EitherOf(logs[0], logs[1]) : logs[0];
}

bool IsOfAnAge(absl::Time start, absl::Time other_start, absl::Time at) {
  constexpr absl::Duration kSlack = absl::Seconds(10);
  const auto [younger, older] = std::minmax({at - start, at - other_start});
  return older <= (2 * younger) + kSlack;
}

Unit AgainstPeers(double score, const Tally& all, const Tally& peers) {
  constexpr double kEnoughPeers = 8;
  const auto chance = [](const Tally& tally) { return tally.hurt / (tally.all + kPriorControls); };
  const Tally& chosen = peers.all >= kEnoughPeers || chance(peers) > chance(all) ? peers : all;
  return {score, chosen.hurt, chosen.all};
}

absl::Duration MedianOf(std::vector<absl::Duration> times) {
  if (times.empty()) return absl::ZeroDuration();
  const auto middle = times.begin() + static_cast<std::ptrdiff_t>(times.size() / 2);
  std::ranges::nth_element(times, middle);
  return *middle;
}

}  // namespace serin::admin::verdict
