#include "admin-service/verdict/losses.h"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <ranges>

#include "admin-service/verdict/traffic.h"
#include "admin-service/verdict/weight.h"
#include "common/base/to_vector.h"

namespace serin::admin::verdict {
namespace {

// How long a stream has to reconnect. A poll's end is reported only after such a wait.
constexpr absl::Duration kReconnectGrace = absl::Seconds(3);
// Clients that leave together are not all reported together.
constexpr absl::Duration kSettlingTime = absl::Seconds(2);

// How long a loss counts, and how far back the usual rate of losses is taken from.
constexpr absl::Duration kLossMemory = absl::Minutes(1);
constexpr absl::Duration kChurnMemory = absl::Minutes(2);
// A clean stop that comes later than this after the change has nothing to do with it.
constexpr absl::Duration kSudden = absl::Seconds(30);

// So many controls in a row, by age, do not go by chance.
constexpr std::ptrdiff_t kFewestInABatch = 3;

// A deploy is under way once this share of the controls of an age has gone lately. Few stop cleanly
// for any other cause.
constexpr double kCleanDeployShare = 0.1;
constexpr double kSilentDeployShare = 0.5;
// During one, it is at most even odds that a client of that age goes next, and less within a time
// that is short for a whole deploy.
constexpr double kChanceInADeploy = 0.5;
constexpr absl::Duration kFastestDeploy = absl::Seconds(30);

// When the client was lost, if it has been: it vanished, or began to keep restarting.
std::optional<absl::Time> LossTimeOf(const Entry& entry) {
  if (!entry.record->was_alive()) return std::nullopt;
  if (entry.keeps_restarting()) return absl::FromUnixMillis(entry.record->looping_ms());
  if (!entry.is_down() || entry.member->end_time == absl::InfinitePast()) return std::nullopt;
  return entry.member->end_time;
}

// A milder end does not explain a worse one.
enum class Ending : uint8_t { kClean, kVanished, kLooping };

Ending EndingOf(const Entry& entry) {
  if (entry.keeps_restarting()) return Ending::kLooping;
  return entry.member->said_goodbye ? Ending::kClean : Ending::kVanished;
}

// A control, as far as losses go.
struct Life {
  absl::Time start;
  absl::Time end;
  Ending ending;
};

// What became of all controls, at 0, and of those of a lost subject's age, at 1.
struct Fates {
  // In the subject's span of time and, since a slow deploy leaves gaps, in the time before.
  std::array<Tally, 2> during;
  std::array<double, 2> before{};
  // How many are much older than the subject.
  double older = 0;
};

Fates FatesAround(const Entry& entry, absl::Time from, absl::Time end,
                  const std::vector<Life>& controls) {
  const Ending ending = EndingOf(entry);
  Fates fates;
  for (const Life& life : controls) {
    if (life.start > from && life.start > entry.birth() + kSettlingTime) continue;
    if (life.end < end - kChurnMemory) continue;
    const bool is_peer = IsOfAnAge(entry.birth(), life.start, end);
    if (!is_peer && life.start < entry.birth()) ++fates.older;
    const bool is_lost = life.end <= end + kSettlingTime && life.ending >= ending;
    for (size_t i = 0; i < (is_peer ? 2 : 1); ++i) {
      if (is_lost) ++fates.before.at(i);
      if (life.end < from) continue;
      ++fates.during.at(i).all;
      if (is_lost) ++fates.during.at(i).hurt;
    }
  }
  return fates;
}

// Deploys and scale-downs go by age. So a subject went in a batch if the next older or the next
// younger controls went too, and may have if it is a newcomer younger than them all.
bool WentInABatch(const Entry& entry, absl::Time from, absl::Time to,
                  const std::vector<Life>& controls) {
  const auto all_went = [&](auto neighbours) {
    auto lost = neighbours |
                std::views::filter([from](const Life& life) { return life.end >= from; }) |
                std::views::take_while([&](const Life& life) {
                  return life.end <= to && life.ending >= EndingOf(entry);
                });
    return std::ranges::distance(lost | std::views::take(kFewestInABatch)) == kFewestInABatch;
  };
  const auto place = std::ranges::lower_bound(controls, entry.birth(), {}, &Life::start);
  if (place == controls.end() && !controls.empty() && entry.record->born_on() &&
      !entry.keeps_restarting())
    return true;
  return all_went(std::ranges::subrange(place, controls.end())) ||
         all_went(std::ranges::subrange(controls.begin(), place) | std::views::reverse);
}

// Whether enough processes have started around `end` to replace a deploy's first batch, which may
// have taken no control. Where young ones also leave, they are jobs.
bool HaveReplacementsCome(const Entry& entry, absl::Time end, double peers,
                          const std::vector<Life>& controls) {
  double newcomers = 0;
  for (const Life& life : controls) {
    if (life.start < entry.birth() || IsOfAnAge(entry.birth(), life.start, end)) continue;
    if (life.end != absl::InfiniteFuture() && life.end > end - kChurnMemory) return false;
    if (absl::AbsDuration(life.start - end) <= kLossMemory) ++newcomers;
  }
  return newcomers > 0 && newcomers >= kCleanDeployShare * peers;
}

bool IsInADeploy(const Entry& entry, absl::Time end, const Fates& fates,
                 const std::vector<Life>& controls) {
  const double peers = fates.during[1].all;
  if (EndingOf(entry) == Ending::kVanished) return fates.before[1] > kSilentDeployShare * peers;
  return EndingOf(entry) == Ending::kClean && (fates.before[1] > kCleanDeployShare * peers ||
                                               HaveReplacementsCome(entry, end, peers, controls));
}

// How likely a deploy was to take the subject by `end`.
double ChanceInADeploy(const Entry& entry, absl::Time end, const Fates& fates,
                       const std::vector<absl::Time>& losses) {
  const auto together = std::ranges::upper_bound(losses, end + kSettlingTime) -
                        std::ranges::lower_bound(losses, end - kSettlingTime);
  const bool went_alone = together == 1 && fates.during[1].hurt == 0;
  if (EndingOf(entry) != Ending::kClean || !went_alone) return kChanceInADeploy;
  return std::min(kChanceInADeploy,
                  absl::FDivDuration(end - entry.since() + kSettlingTime, kFastestDeploy));
}

// Compares a subject that was lost at `end` with the controls in the same span of time. Unset if it
// went in a batch, or is young and no control is or many such leave. `losses` are when the subjects
// were lost, in order.
std::optional<Unit> LostUnit(const Entry& entry, absl::Time end, const std::vector<Life>& controls,
                             const std::vector<absl::Time>& losses) {
  const Ending ending = EndingOf(entry);
  const absl::Time from = std::max(std::min(entry.since(), end), end - kLossMemory) - kSettlingTime;
  const absl::Time to = end + kSettlingTime;
  if (std::ssize(losses) > kFewestInABatch && WentInABatch(entry, from, to, controls))
    return std::nullopt;
  const Fates fates = FatesAround(entry, from, end, controls);
  auto [during, before, older] = fates;
  const double chance_in_a_deploy = ChanceInADeploy(entry, end, fates, losses);
  const bool may_be_a_job =
      (during[1].all == 0 ? 2 * older > during[0].all : 4 * before[1] > during[1].all) &&
      ending != Ending::kLooping && end - entry.birth() < kPast;
  // One that stops alone, and as soon as it gets the change, counts for a little all the same.
  if (may_be_a_job && (chance_in_a_deploy >= kChanceInADeploy || entry.record->born_on()))
    return std::nullopt;
  const double part = absl::FDivDuration(to - from, kChurnMemory);
  for (size_t i = 0; i < during.size(); ++i) {
    // The longer the span, the likelier a loss that nothing foretold.
    during.at(i).hurt = std::max(during.at(i).hurt, before.at(i) * part) + (part / 2);
  }
  Unit unit = AgainstPeers(kMostScore, during[0], during[1].all > 0 ? during[1] : during[0]);
  // In a small fleet, the prior would outweigh the few controls that a deploy has taken.
  if (may_be_a_job || IsInADeploy(entry, end, fates, controls))
    unit.least_chance = chance_in_a_deploy;
  return unit;
}

// How a process that started during the rollout has fared: unset while it is too early to say.
std::optional<bool> HasFailedToStart(const Entry& entry, absl::Time now) {
  const Member& member = *entry.member;
  if (entry.keeps_restarting()) return true;
  if (now - member.start_time < kStartUp || member.stranded) return std::nullopt;
  if (member.alive || member.end_time - member.start_time >= kStartUp) return false;
  return member.said_goodbye ? std::nullopt : std::optional(true);
}

// Oldest first. Counts them into `evidence` too.
std::vector<Life> LivesOfControls(const Roster& roster, Evidence& evidence) {
  std::vector<Life> controls;
  for (const Entry& entry : roster.entries()) {
    const std::optional<absl::Time> end = LossTimeOf(entry);
    if (entry.role != Role::kControl || (!end && !entry.member->alive)) continue;
    controls.push_back({entry.birth(), end.value_or(absl::InfiniteFuture()), EndingOf(entry)});
    if (end && roster.now() - *end > kLossMemory) continue;
    ++evidence.controls;
    if (end) ++evidence.hurt_controls;
  }
  std::ranges::stable_sort(controls, {}, &Life::start);
  ThinOut(controls);
  return controls;
}

// Counts the processes that started without the change after `from`. One that ended at once is hurt
// only if `counts_any_failure`.
void CountStartsWithout(const Roster& roster, absl::Time from, bool counts_any_failure,
                        Evidence& evidence) {
  for (const Entry& entry : roster.entries()) {
    if (entry.record->born_on() || entry.member->start_time <= from ||
        HasRecovered(entry, roster.now()))
      continue;
    if (entry.record->on() && entry.since() <= entry.member->start_time) continue;
    const std::optional<bool> failed = HasFailedToStart(entry, roster.now());
    if (!failed) continue;
    ++evidence.controls;
    if (counts_any_failure ? *failed : entry.keeps_restarting()) ++evidence.hurt_controls;
  }
}

}  // namespace

bool IsLeaving(const Entry& entry, absl::Time now) {
  if (!entry.record->on() || !entry.is_down() || entry.keeps_restarting()) return false;
  const absl::Duration grace = entry.member->polls ? absl::ZeroDuration() : kReconnectGrace;
  return now - entry.member->end_time < grace + kSettlingTime;
}

Evidence WeighLosses(const Roster& roster, absl::Time since) {
  const absl::Time now = roster.now();
  Evidence evidence{.signal = v1::SIGNAL_LOSSES};
  const std::vector<Life> controls = LivesOfControls(roster, evidence);
  std::vector<std::pair<const Entry*, absl::Time>> lost;
  std::vector<const Entry*> survived;
  for (const Entry& entry : roster.entries()) {
    const Member& member = *entry.member;
    const std::optional<absl::Time> end = LossTimeOf(entry);
    if (entry.role != Role::kSubject || entry.since() < since || IsLeaving(entry, now)) continue;
    if (!end) {
      if (member.alive) survived.push_back(&entry);
      continue;
    }
    // One that never ran without the change is a matter of starts.
    const bool never_ran =
        entry.record->born_on() && HasFailedToStart(entry, *end + kStartUp) != false;
    const bool is_unrelated =
        member.said_goodbye && (entry.needs_restart() || *end - entry.since() > kSudden);
    const bool is_recent = now - *end <= kLossMemory || entry.keeps_restarting();
    if (!never_ran && !is_unrelated && is_recent) lost.emplace_back(&entry, *end);
  }

  std::vector<absl::Time> losses = ToVector(lost, [](const auto& loss) { return loss.second; });
  std::ranges::sort(losses);
  std::vector<Unit> units;
  std::vector<absl::Duration> onsets;
  for (const auto& [entry, end] : lost) {
    const std::optional<Unit> unit = LostUnit(*entry, end, controls, losses);
    if (!unit) continue;
    units.push_back(*unit);
    evidence.hurt.push_back(entry);
    onsets.push_back(std::max(absl::ZeroDuration(), end - entry->since()));
  }
  evidence.onset = MedianOf(std::move(onsets));
  // One that has yet to restart cannot speak against one that has.
  if (!std::ranges::all_of(evidence.hurt, &Entry::needs_restart))
    std::erase_if(survived, std::mem_fn(&Entry::needs_restart));
  evidence.subjects = static_cast<int>(units.size() + survived.size());
  // A survivor speaks for the change once it has outlived those that were lost.
  const absl::Duration proof = std::min(evidence.onset, kLossMemory);
  for (const Entry* entry : survived) {
    if (now - entry->since() > proof) units.push_back({.score = kLeastScore});
  }
  evidence.weight = WeightOf(units, roster.has_controls());
  return evidence;
}

bool HasRecovered(const Entry& entry, absl::Time now) {
  return entry.record->failed_to_start() && !entry.record->on() && entry.member->alive &&
         now - entry.member->start_time >= kStartUp;
}

Evidence WeighStarts(const Roster& roster) {
  constexpr int kFewestControls = 3;
  const absl::Time now = roster.now();
  Evidence evidence{.signal = v1::SIGNAL_STARTS};
  std::vector<const Entry*> failed_once;
  absl::Time first = now;
  int well = 0;
  for (const Entry& entry : roster.entries()) {
    if (HasRecovered(entry, now)) evidence.hurt.push_back(&entry);
    if (!entry.record->born_on() || entry.member->rejected) continue;
    if (!entry.record->on()) {
      // It had come up by the time that it was taken off, unless that was for failing.
      if (!entry.record->benched()) ++well;
      continue;
    }
    const std::optional<bool> failed = HasFailedToStart(entry, now);
    if (failed == false) ++well;
    if (failed != true) continue;
    first = std::min(first, entry.since());
    // One that is being taken off counts only if that helps.
    if (!entry.keeps_restarting()) {
      failed_once.push_back(&entry);
    } else if (!entry.record->failed_to_start()) {
      evidence.hurt.push_back(&entry);
    }
  }
  // A process that ends at once may be a job. Only jobs off the change, at that time, can tell,
  // and only if most end so.
  const absl::Time from = failed_once.empty()
                              ? absl::FromUnixMillis(roster.memory().first_look_ms())
                              : first - kStartUp;
  CountStartsWithout(roster, from, !failed_once.empty(), evidence);
  if (evidence.controls >= kFewestControls && std::cmp_greater(failed_once.size(), well)) {
    evidence.hurt.insert(evidence.hurt.end(), failed_once.begin(), failed_once.end());
  }
  std::vector<Unit> units(evidence.hurt.size(),
                          {kMostScore, static_cast<double>(evidence.hurt_controls),
                           static_cast<double>(evidence.controls)});
  units.insert(units.end(), well, {.score = kLeastScore});
  evidence.subjects = static_cast<int>(units.size());
  evidence.weight = WeightOf(units, /*has_controls=*/true);
  return evidence;
}

}  // namespace serin::admin::verdict
