#include "admin-service/verdict/evidence.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

#include "admin-service/verdict/traffic.h"
#include "admin-service/verdict/weight.h"

namespace serin::admin::verdict {
namespace {

constexpr double kAilingScore = 1;
constexpr size_t kFewestAiling = 3;
constexpr double kJointWeight = 5;
// With fewer, a process that is slow by nature or still warming up looks hurt.
constexpr int kSamplesToCompare = 3;
// How many times as hurt as the controls the subjects must be.
constexpr double kLeastContrast = 3;
size_t TrackFor(v1::Signal signal) {
  return std::ranges::find(kTrafficSignals, signal) - kTrafficSignals.begin();
}

// A JVM stays somewhat slower than its past for minutes after a restart. Where the change takes
// one, no second look can tell that from harm.
std::optional<double> ScoreFor(v1::Signal signal, const Entry& entry, const Memory& memory) {
  const bool is_cold = memory.takes_restart() && entry.record->start_ms() > memory.first_look_ms();
  const bool is_latency = signal == v1::SIGNAL_LATENCY || signal == v1::SIGNAL_TAIL_LATENCY;
  return (is_cold && is_latency ? GrossScoreOf : ScoreOf)(entry, TrackFor(signal));
}

// From 0 to 1. A control counts in part well before a subject would, since its score starts lower.
double HowHurt(double score) {
  const double part = std::clamp(score / kHurtScore, 0.0, 1.0);
  return part * part;
}

// `controls` are when each was born, and how hurt it is.
Tally PeersOf(const Entry& entry, const std::vector<std::pair<absl::Time, double>>& controls,
              absl::Time now) {
  Tally peers;
  for (const auto& [start, hurt] : controls) {
    if (IsOfAnAge(entry.birth(), start, now)) peers = {peers.hurt + hurt, peers.all + 1};
  }
  return peers;
}

std::string CountOf(size_t part, int whole) {
  return absl::StrCat(part, " of ", whole, whole == 1 ? " client" : " clients");
}

std::string DescribeTraffic(const Evidence& evidence, const Roster& roster) {
  const size_t track = TrackFor(evidence.signal);
  Tally now;
  Tally usual;
  Tally others;
  const auto add = [](std::optional<double> value, Tally& mean) {
    mean = {mean.hurt + value.value_or(0), mean.all + (value ? 1 : 0)};
  };
  for (const Entry* entry : evidence.hurt) {
    add(RecentValue(*entry, track), now);
    add(UsualValue(*entry, track, roster.memory()), usual);
  }
  for (const Entry& entry : roster.entries()) {
    if (entry.role == Role::kControl && entry.member->alive) add(RecentValue(entry, track), others);
  }
  const auto words = [&evidence](const Tally& mean) {
    return InWords(evidence.signal, mean.all == 0 ? 0 : mean.hurt / mean.all);
  };
  constexpr std::array<absl::string_view, kTrafficSignals.size()> kWhat{
      "errors rose", "mean latency rose", "the 95th percentile of latency rose", "requests fell"};
  return absl::StrCat(kWhat.at(track), " from ", words(usual), " to ", words(now), " on ",
                      CountOf(evidence.hurt.size(), evidence.subjects), " that got the change",
                      others.all == 0
                          ? ""
                          : absl::StrCat(", against ", words(others), " on ", others.all,
                                         others.all == 1 ? " other" : " others"));
}

}  // namespace

Evidence WeighTraffic(const Roster& roster, v1::Signal signal, absl::Time since) {
  Evidence evidence{.signal = signal};
  std::vector<std::pair<const Entry*, double>> subjects;
  std::vector<std::pair<absl::Time, double>> controls;
  Tally all;
  for (const Entry& entry : roster.entries()) {
    const std::optional<double> score = ScoreFor(signal, entry, roster.memory());
    if (!score || !entry.member->alive || entry.record->samples() < kSamplesToCompare) continue;
    if (entry.role == Role::kSubject && entry.since() >= since)
      subjects.emplace_back(&entry, *score);
    if (entry.role != Role::kControl) continue;
    controls.emplace_back(entry.birth(), HowHurt(*score));
    all = {all.hurt + HowHurt(*score), all.all + 1};
    if (*score >= kHurtScore) ++evidence.hurt_controls;
  }
  // One that has yet to restart cannot speak against one that has.
  if (std::ranges::any_of(subjects, [](const auto& one) {
        return !one.first->needs_restart() && one.second >= kHurtScore;
      })) {
    std::erase_if(subjects, [](const auto& one) {
      return one.first->needs_restart() && one.second < kHurtScore;
    });
  }
  evidence.subjects = static_cast<int>(subjects.size());
  evidence.controls = static_cast<int>(controls.size());
  ThinOut(controls);

  std::vector<Unit> units;
  std::vector<const Entry*> ailing;
  double how_hurt = 0;
  for (const auto& [entry, score] : subjects) {
    how_hurt += HowHurt(score);
    if (score >= kAilingScore) ailing.push_back(entry);
    if (score >= kHurtScore) evidence.hurt.push_back(entry);
    const Tally peers = score >= kHurtScore ? PeersOf(*entry, controls, roster.now()) : Tally();
    units.push_back(AgainstPeers(score, all, peers));
  }
  evidence.weight = WeightOf(units, evidence.controls > 0);
  // Among many, a slight difference between the sides would add up to certainty.
  if (how_hurt * all.all < kLeastContrast * all.hurt * evidence.subjects)
    evidence.weight = std::min(evidence.weight, 0.0);
  // Clients with little traffic can show together what none shows alone.
  if (evidence.weight >= kJointWeight && ailing.size() >= kFewestAiling) evidence.hurt = ailing;
  std::vector<absl::Duration> onsets;
  onsets.reserve(evidence.hurt.size());
  for (const Entry* entry : evidence.hurt) onsets.push_back(roster.now() - entry->since());
  evidence.onset = MedianOf(std::move(onsets));
  return evidence;
}

std::string InWords(v1::Signal signal, double value) {
  if (signal == v1::SIGNAL_ERRORS) return absl::StrFormat("%.3g%%", 100 * value);
  if (signal == v1::SIGNAL_REQUESTS) return absl::StrFormat("%.*f/s", value < 10 ? 1 : 0, value);
  if (value >= 1) return absl::StrFormat("%.1f s", value);
  return absl::StrFormat("%.3g ms", 1000 * value);
}

std::string Describe(const Evidence& evidence, const Roster& roster) {
  const std::string hurt = CountOf(evidence.hurt.size(), evidence.subjects);
  const std::string others =
      evidence.controls == 0
          ? ""
          : absl::StrCat(", against ", evidence.hurt_controls, " of ", evidence.controls,
                         evidence.controls == 1 ? " other" : " others");
  if (evidence.signal == v1::SIGNAL_LOSSES) {
    return absl::StrCat(hurt, " that got the change vanished or kept restarting", others);
  }
  if (evidence.signal == v1::SIGNAL_STARTS) {
    return absl::StrCat(hurt, " that started with the change failed to come up", others);
  }
  return DescribeTraffic(evidence, roster);
}

}  // namespace serin::admin::verdict
