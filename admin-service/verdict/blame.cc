#include "admin-service/verdict/blame.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"

#include "admin-service/verdict/evidence.h"
#include "admin-service/verdict/losses.h"
#include "admin-service/verdict/share.h"
#include "admin-service/verdict/traffic.h"

namespace serin::admin::verdict {
namespace {

// Weights of evidence. docs/internals/verdicts.md says how they were chosen.
constexpr double kSuspicious = 2;
// For the second look by itself, and for both looks together.
constexpr double kConfirming = 1.5;
constexpr double kConvincing = 6;
// Most harm shows at once, and most chance does not. So less will do in a rollout's first moments:
// for clients that all fall, and for both looks together.
constexpr double kConvincingAtOnce = 3;
constexpr double kConvincingEarly = 4;
constexpr double kClearing = -1;
// What it adds that harm has outlasted a passing sickness.
constexpr double kLasting = 2.5;
// Without a second look: where none is possible, and where none is needed.
constexpr double kStrong = 9;
constexpr double kOverwhelming = 12;
constexpr double kToUndo = 15;
constexpr size_t kFewestToOverwhelm = 3;
// Harm to fewer than one in so many is not told from the usual sickness.
constexpr int kRarestHarm = 12;

// A passing sickness is over within so many samples, which is also how long a second look takes.
constexpr int kPassingSamples = 12;
constexpr absl::Duration kSuddenOnset = absl::Seconds(20);
constexpr absl::Duration kLongestOnset = absl::Minutes(1);
// How long it can take to be sure that a stream has gone.
constexpr absl::Duration kStreamNotice = absl::Seconds(3);
// How long a client that has failed to start has to come up without the change.
constexpr absl::Duration kRecoveryTime = absl::Minutes(1);

class Inquiry {
 public:
  Inquiry(const Fleet& fleet, const Tolerance& tolerance, absl::Duration bake, const Roster& roster)
      : fleet_(fleet),
        tolerance_(tolerance),
        bake_(bake),
        roster_(roster),
        memory_(roster.memory()) {}

  Blame Run() && {
    std::vector<Evidence> all;
    if (!tolerance_.ignored.contains(v1::SIGNAL_LOSSES)) {
      Evidence losses = WeighLosses(roster_, absl::InfinitePast());
      if (!IsWithinMargin(losses)) all.push_back(std::move(losses));
    }
    for (const v1::Signal signal : kTrafficSignals) {
      if (memory_.levels().empty() || tolerance_.ignored.contains(signal)) continue;
      all.push_back(WeighTraffic(roster_, signal, absl::InfinitePast()));
    }
    std::erase_if(all, [this](const Evidence& evidence) {
      const bool are_few = std::ssize(evidence.hurt) * kRarestHarm < evidence.subjects;
      return evidence.hurt.empty() || are_few || (fleet_.needs_controls && evidence.controls == 0);
    });
    std::ranges::stable_sort(all, std::greater(), &Evidence::weight);

    for (const Evidence& evidence : all) {
      if (NeedsNoSecondLook(evidence)) return Convict(evidence, Describe(evidence, roster_));
    }
    if (!tolerance_.ignored.contains(v1::SIGNAL_STARTS)) LookAtStarts();
    if (!blame_.breach.empty()) return std::move(blame_);
    const bool is_suspicious = !all.empty() && all.front().weight >= kSuspicious;
    if (is_suspicious && all.front().signal != v1::SIGNAL_LOSSES && IsDormant()) Clear();
    if (memory_.has_suspicion()) {
      LookAgain();
    } else if (is_suspicious) {
      Suspect(all.front());
    }
    return std::move(blame_);
  }

 private:
  bool IsWithinMargin(const Evidence& losses) const {
    const auto percent = [](double part, int whole) { return whole == 0 ? 0 : 100 * part / whole; };
    return percent(static_cast<double>(losses.hurt.size()), losses.subjects) <=
           percent(losses.hurt_controls, losses.controls) + tolerance_.loss_margin;
  }

  // Each suspicion that came to nothing raises the bar, so that watching for longer does not make a
  // false alarm certain.
  double Bar(double weight) const {
    return weight + (2 * std::log1p(memory_.cleared_suspicions()));
  }

  bool CanLookAgain(const Evidence& evidence) const {
    // Harm that shows only after a restart would not follow the change to another client.
    if (memory_.takes_restart() && !std::ranges::all_of(evidence.hurt, &Entry::needs_restart))
      return false;
    return std::ranges::all_of(
               evidence.hurt,
               [this](const Entry* entry) { return CanReplace(*entry, fleet_.percents); }) &&
           HasSpareClient(roster_, fleet_.percents,
                          /*with_traffic=*/evidence.signal != v1::SIGNAL_LOSSES);
  }

  // Whether it is the first minute, or first samples, of the first step.
  bool IsEarly() const {
    return fleet_.now - absl::FromUnixMillis(memory_.first_look_ms()) <=
               std::max(kLongestOnset, kPassingSamples * fleet_.sample_interval) &&
           std::ranges::none_of(roster_.entries(),
                                [](const Entry& entry) { return entry.record->proven(); });
  }

  // A quiet client needs more samples to show the same harm.
  absl::Duration Suddenly(const Evidence& evidence) const {
    const bool is_patient = evidence.signal != v1::SIGNAL_LOSSES && IsEarly();
    return std::max(kSuddenOnset, (is_patient ? kPassingSamples : 6) * fleet_.sample_interval);
  }

  // Whether another client of a small step has had the change too briefly to have spoken.
  bool AwaitsFellow(const Evidence& evidence) const {
    const absl::Duration sudden = Suddenly(evidence);
    int subjects = 0;
    bool awaits = false;
    for (const Entry& entry : roster_.entries()) {
      if (entry.role != Role::kSubject || !entry.member->should_have_change) continue;
      ++subjects;
      if (evidence.signal != v1::SIGNAL_LOSSES && !entry.member->alive) continue;
      awaits = awaits || ((fleet_.now - entry.since() < sudden || IsLeaving(entry, fleet_.now)) &&
                          std::ranges::count(evidence.hurt, &entry) == 0);
    }
    return awaits && std::cmp_less_equal(subjects, kFewestToOverwhelm);
  }

  // A deploy stops several cleanly at once, before anything else shows that it has begun.
  bool MayBeOneBatch(const Evidence& evidence) const {
    return evidence.signal == v1::SIGNAL_LOSSES && !memory_.has_suspicion() &&
           std::ranges::all_of(evidence.hurt,
                               [](const Entry* entry) { return entry->member->said_goodbye; });
  }

  bool NeedsNoSecondLook(const Evidence& evidence) const {
    const size_t hurt = evidence.hurt.size();
    if (hurt >= kFewestToOverwhelm &&
        evidence.weight >= (fleet_.needs_controls ? kToUndo : kOverwhelming))
      return true;
    if (fleet_.needs_controls) return false;

    if (MayBeOneBatch(evidence) && CanLookAgain(evidence)) return false;
    // Clients that all fall as soon as they get it have been each other's second look.
    if (hurt >= 2 && evidence.weight >= Bar(IsEarly() ? kConvincingAtOnce : kConvincing) &&
        std::cmp_equal(hurt, evidence.subjects) && evidence.onset <= Suddenly(evidence))
      return true;
    if (CanLookAgain(evidence)) return false;
    const bool are_most = std::cmp_greater(2 * hurt, evidence.subjects);
    if (hurt >= 2 && evidence.weight >= (are_most ? Bar(kConvincing) : kStrong)) return true;
    return std::cmp_equal(hurt, evidence.subjects) && IsBeyondHelp(evidence);
  }

  // For a step whose every client is hurt, and which has no others to try.
  bool IsBeyondHelp(const Evidence& evidence) const {
    if (evidence.signal == v1::SIGNAL_LOSSES) {
      return std::ranges::none_of(evidence.hurt,
                                  [](const Entry* entry) { return entry->member->said_goodbye; }) &&
             std::ranges::none_of(roster_.entries(), [this](const Entry& entry) {
               return entry.member->should_have_change && !entry.keeps_restarting() &&
                      !entry.needs_restart() &&
                      (entry.member->alive || IsLeaving(entry, fleet_.now));
             });
    }
    return evidence.weight > 0 && HasLasted(evidence);
  }

  static bool HasLasted(const Evidence& evidence) {
    return std::ranges::all_of(evidence.hurt, [](const Entry* entry) {
      return entry->record->hurt_samples() >= kPassingSamples;
    });
  }

  void Name(const Evidence& evidence) {
    blame_.signal = evidence.signal;
    for (const Entry* entry : evidence.hurt) blame_.clients.insert(entry->member->name);
  }

  Blame Convict(const Evidence& evidence, std::string why) {
    Name(evidence);
    blame_.breach = std::move(why);
    return blame_;
  }

  void Suspect(const Evidence& evidence) {
    if (!CanLookAgain(evidence) || AwaitsFellow(evidence)) {
      Name(evidence);
      blame_.suspicion = Describe(evidence, roster_);
      return;
    }
    Memory::Suspicion& suspicion = *memory_.mutable_suspicion();
    suspicion.set_signal(evidence.signal);
    suspicion.set_subjects(CountWithChange(evidence));
    suspicion.set_description(Describe(evidence, roster_));
    Bench(evidence);
    ReportSecondLook();
  }

  // Whether or not they are measured, and with the suspects that have gone.
  int CountWithChange(const Evidence& evidence) const {
    const auto is_on = [](const Entry& entry) {
      return entry.member->alive && entry.member->should_have_change;
    };
    const auto has_gone = [&is_on](const Entry* entry) { return !is_on(*entry); };
    return static_cast<int>(std::ranges::count_if(roster_.entries(), is_on) +
                            std::ranges::count_if(evidence.hurt, has_gone));
  }

  void Bench(const Evidence& evidence) {
    Memory::Suspicion& suspicion = *memory_.mutable_suspicion();
    for (const Entry* entry : evidence.hurt) {
      entry->record->set_benched(true);
      suspicion.add_names(entry->member->name);
    }
    // Among many clients one is often sick. That is a reason to look again, and no more.
    if (evidence.hurt.size() >= kFewestToOverwhelm ||
        2 * std::ssize(evidence.hurt) > evidence.subjects) {
      suspicion.set_evidence(suspicion.evidence() + evidence.weight);
    }
    suspicion.set_since_ms(absl::ToUnixMillis(fleet_.now) + 1);
    suspicion.set_onset_ms(absl::ToInt64Milliseconds(evidence.onset));
  }

  void ReportSecondLook() {
    const Memory::Suspicion& suspicion = memory_.suspicion();
    blame_.signal = suspicion.signal();
    blame_.clients = {suspicion.names().begin(), suspicion.names().end()};
    blame_.suspicion = suspicion.description() + "; trying it on other clients instead";
  }

  // What harms one signal often shows first in another.
  Evidence WorstTraffic(absl::Time since) const {
    Evidence worst = WeighTraffic(roster_, memory_.suspicion().signal(), since);
    for (const v1::Signal signal : kTrafficSignals) {
      if (tolerance_.ignored.contains(signal)) continue;
      Evidence other = WeighTraffic(roster_, signal, since);
      if (!other.hurt.empty() && other.weight > worst.weight) worst = std::move(other);
    }
    return worst;
  }

  // The second look is at all who have got the change since the suspects were taken off.
  void LookAgain() {
    const Memory::Suspicion& suspicion = memory_.suspicion();
    const absl::Time since = absl::FromUnixMillis(suspicion.since_ms());
    const bool is_loss = suspicion.signal() == v1::SIGNAL_LOSSES;
    const Evidence second = is_loss ? WeighLosses(roster_, since) : WorstTraffic(since);
    const bool has_followed = !second.hurt.empty() && second.weight > 0;
    const double lasting = !is_loss && has_followed && HasLasted(second) ? kLasting : 0;
    if (has_followed && second.weight + lasting >= kConfirming &&
        suspicion.evidence() + second.weight + lasting >=
            Bar(IsEarly() ? kConvincingEarly : kConvincing)) {
      ReportSecondLook();
      Convict(second,
              second.signal == suspicion.signal()
                  ? absl::StrCat(suspicion.description(), "; it followed the change to ",
                                 second.hurt.size(), " more")
                  : absl::StrCat(suspicion.description(), "; then ", Describe(second, roster_)));
      return;
    }
    const absl::Duration waited = fleet_.now - since;
    const absl::Duration enough =
        is_loss ? TimeToOutlive() : kPassingSamples * fleet_.sample_interval;
    if (has_followed && (is_loss || lasting > 0 || waited >= 2 * enough)) {
      if (CanLookAgain(second)) {
        Bench(second);
      } else if (std::cmp_equal(second.hurt.size(), second.subjects)) {
        // It has hurt every client that could be tried.
        ReportSecondLook();
        Convict(second, suspicion.description() + "; it did the same to all the others");
        return;
      } else if (waited >= 3 * enough) {
        Clear();
        return;
      }
    } else if (IsDormant()) {
      memory_.mutable_suspicion()->clear_subjects();
      const absl::Duration onset = absl::Milliseconds(suspicion.onset_ms());
      if (onset < kLongestOnset || waited >= enough + onset) Clear();
      return;
    } else if (!is_loss && IsWell(second, waited, enough)) {
      Clear();
      return;
    }
    ReportSecondLook();
  }

  // A slow death takes too long to hold the bake for, but its suspicion stays on file.
  bool IsDormant() const {
    const absl::Time since = absl::FromUnixMillis(memory_.suspicion().since_ms());
    return memory_.suspicion().signal() == v1::SIGNAL_LOSSES &&
           fleet_.now - since >= TimeToOutlive() && !IsAnyLeaving(since);
  }

  bool IsWell(const Evidence& second, absl::Duration waited, absl::Duration enough) const {
    const absl::Duration onset = absl::Milliseconds(memory_.suspicion().onset_ms());
    if (second.weight <= kClearing)
      return waited >= std::min(onset + fleet_.sample_interval, enough);
    return waited >= (second.weight > 0 || second.subjects == 0 ? 3 * enough : enough);
  }

  absl::Duration TimeToOutlive() const {
    const bool polls = std::ranges::any_of(fleet_.members, &Member::polls);
    const absl::Duration onset = absl::Milliseconds(memory_.suspicion().onset_ms());
    return std::min({onset, kLongestOnset, bake_}) + (polls ? kPollNotice : kStreamNotice);
  }

  bool IsAnyLeaving(absl::Time since) const {
    return std::ranges::any_of(roster_.entries(), [&](const Entry& entry) {
      const bool has_restarted = entry.record->on() && entry.record->restarts() > 0 &&
                                 fleet_.now - entry.member->start_time < TimeToOutlive();
      return entry.since() >= since && (has_restarted || IsLeaving(entry, fleet_.now));
    });
  }

  void Clear() {
    memory_.clear_suspicion();
    memory_.set_cleared_suspicions(memory_.cleared_suspicions() + 1);
  }

  // A process that cannot start with the change is taken off it. It counts if it then can.
  void LookAtStarts() {
    int recovering = 0;
    for (const Entry& entry : roster_.entries()) {
      Memory::Client& record = *entry.record;
      if (record.born_on() && record.on() && entry.keeps_restarting() &&
          CanReplace(entry, fleet_.percents)) {
        record.set_benched(true);
        record.set_failed_to_start(true);
      }
      if (!record.failed_to_start() || HasRecovered(entry, fleet_.now)) continue;
      if (!record.on() &&
          (entry.keeps_restarting() || fleet_.now - entry.since() > kRecoveryTime)) {
        record.clear_failed_to_start();
      } else {
        ++recovering;
        blame_.signal = v1::SIGNAL_STARTS;
        blame_.clients.insert(entry.member->name);
      }
    }
    const Evidence starts = WeighStarts(roster_);
    const auto repeated = std::ranges::count_if(starts.hurt, [](const Entry* entry) {
      return entry->record->failed_to_start() || entry->keeps_restarting();
    });
    if (starts.weight >= (repeated >= 2 ? kConvincing - 1 : kOverwhelming)) {
      Convict(starts, Describe(starts, roster_));
    } else if (recovering > 0) {
      blame_.suspicion = absl::StrCat(recovering, recovering == 1 ? " new client" : " new clients",
                                      " failed to start with the change; trying without it");
    }
  }

  const Fleet& fleet_;
  const Tolerance& tolerance_;
  const absl::Duration bake_;
  const Roster& roster_;
  Memory& memory_;
  Blame blame_;
};

}  // namespace

Blame AssignBlame(const Fleet& fleet, const Tolerance& tolerance, absl::Duration bake,
                  const Roster& roster) {
  return Inquiry(fleet, tolerance, bake, roster).Run();
}

}  // namespace serin::admin::verdict
