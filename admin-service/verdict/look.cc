#include "admin-service/verdict/look.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

#include "admin-service/core/conventions.h"
#include "admin-service/verdict/blame.h"
#include "admin-service/verdict/losses.h"
#include "admin-service/verdict/share.h"
#include "admin-service/verdict/traffic.h"
#include "common/model/api/time.h"

namespace serin::admin::verdict {
namespace {

using Suspect = v1::Verdict::Suspect;

constexpr size_t kMostSuspects = 20;
constexpr int kMostPoints = 60;
// How many points a step's series keeps from before it.
constexpr int kLeadingPoints = 12;
constexpr int64_t kLeastPointGapMs = 900;

void AddPoint(absl::Time time, const std::vector<v1::Verdict::Comparison>& values,
              const Roster& roster) {
  Memory& memory = roster.memory();
  auto& series = *memory.mutable_series();
  const absl::Duration gap = absl::Milliseconds(std::max(kLeastPointGapMs, memory.point_gap_ms()));
  // The last point is always the latest, and takes the place of one that came too soon.
  const auto time_of = [&series](int back) {
    return rpc::FromProto(series.at(series.size() - back).time());
  };
  if (series.size() >= 2 && time_of(1) - time_of(2) < gap) series.RemoveLast();
  v1::Verdict::Point& point = *series.Add();
  *point.mutable_time() = ToTimestamp(time);
  point.mutable_values()->Add(values.begin(), values.end());
  for (const Entry& entry : roster.entries()) {
    if (!entry.member->alive || entry.member->start_time > time) continue;
    if (entry.record->on() && entry.since() <= time) {
      point.set_on_branch(point.on_branch() + 1);
    } else {
      point.set_off_branch(point.off_branch() + 1);
    }
  }
  if (absl::ToUnixMillis(time) <= memory.first_look_ms() && series.size() > kLeadingPoints) {
    series.erase(series.begin());
  }
  if (series.size() <= kMostPoints) return;
  memory.set_point_gap_ms(absl::ToInt64Milliseconds(time - time_of(series.size())) * 2 /
                          kMostPoints);
  for (int i = 1; i < series.size() - 1; ++i) series.erase(series.begin() + i);
}

Suspect::Trouble TroubleFor(v1::Signal signal, const Entry& entry) {
  switch (signal) {
    case v1::SIGNAL_ERRORS:
      return Suspect::TROUBLE_ERRORS;
    case v1::SIGNAL_LATENCY:
    case v1::SIGNAL_TAIL_LATENCY:
      return Suspect::TROUBLE_SLOW;
    case v1::SIGNAL_REQUESTS:
      return Suspect::TROUBLE_SILENT;
    default:
      return entry.is_down() && entry.record->restarts() == 0 ? Suspect::TROUBLE_VANISHED
                                                              : Suspect::TROUBLE_RESTARTING;
  }
}

class Census {
 public:
  Census(const Fleet& fleet, const Roster& roster, const Blame& blame, Finding& finding)
      : fleet_(fleet), blame_(blame), finding_(finding) {
    // Only then is a process that has just started the one that a step depends on.
    if (roster.memory().takes_restart() && fleet.sample_interval > absl::ZeroDuration())
      warm_up_ = WarmUpIn(roster, fleet.now);
  }

  void Count(const Entry& entry) {
    const Member& member = *entry.member;
    const bool is_blamed = blame_.clients.contains(member.name);
    const bool on = entry.record->on() || member.rejected || is_blamed ||
                    (member.alive && member.should_have_change);
    v1::Verdict::Cohort& cohort =
        on ? *finding_.verdict.mutable_on_branch() : *finding_.verdict.mutable_off_branch();
    const bool is_present = member.alive || member.stranded || member.rejected || is_blamed;
    if (!is_present && member.end_time < fleet_.since) return;

    Suspect::Trouble trouble = Suspect::TROUBLE_UNSPECIFIED;
    if (member.stranded) {
      if (on) ++finding_.stranded;
      trouble = Suspect::TROUBLE_STRANDED;
    } else if (member.alive && member.pending) {
      cohort.set_pending(cohort.pending() + 1);
      trouble = Suspect::TROUBLE_PENDING;
    }
    if (!on || member.has_change || member.rejected || is_blamed) {
      CountAsServed(entry, cohort, trouble);
    }
    if (is_blamed) trouble = TroubleFor(blame_.signal, entry);
    if (on && trouble != Suspect::TROUBLE_UNSPECIFIED && member.shown != nullptr) {
      suspects_.emplace_back(!is_blamed, trouble, member.shown);
    }
  }

  // The worst first.
  void NameSuspects() {
    std::ranges::stable_sort(suspects_, {}, [](const auto& suspect) {
      return std::pair(std::get<0>(suspect), std::get<1>(suspect));
    });
    suspects_.resize(std::min(suspects_.size(), kMostSuspects));
    for (const auto& [is_bystander, trouble, client] : suspects_) {
      Suspect& suspect = *finding_.verdict.add_suspects();
      suspect.set_trouble(trouble);
      *suspect.mutable_client() = *client;
    }
  }

 private:
  void CountAsServed(const Entry& entry, v1::Verdict::Cohort& cohort, Suspect::Trouble& trouble) {
    const Member& member = *entry.member;
    cohort.set_clients(cohort.clients() + 1);
    if (member.can_reject) cohort.set_reporting(cohort.reporting() + 1);
    if (member.alive && HasTraffic(entry)) cohort.set_with_traffic(cohort.with_traffic() + 1);
    if (IsLeaving(entry, fleet_.now)) {
      ++finding_.leaving;
    } else if (entry.keeps_restarting()) {
      cohort.set_restarting(cohort.restarting() + 1);
      trouble = Suspect::TROUBLE_RESTARTING;
    } else if (entry.is_down() && !member.said_goodbye) {
      cohort.set_vanished(cohort.vanished() + 1);
      trouble = Suspect::TROUBLE_VANISHED;
    }
    if (member.rejected) {
      cohort.set_rejected(cohort.rejected() + 1);
      trouble = Suspect::TROUBLE_REJECTED;
    }
    if (!entry.is_served()) return;
    ++finding_.served;
    if (entry.needs_restart()) {
      ++finding_.need_restart;
      trouble = Suspect::TROUBLE_NEEDS_RESTART;
    } else if (fleet_.now - member.start_time < warm_up_) {
      ++finding_.warming_up;
    } else if (member.can_reject || HasTraffic(entry)) {
      ++finding_.witnesses;
    }
    if (member.polls) ++finding_.served_polling;
  }

  const Fleet& fleet_;
  const Blame& blame_;
  Finding& finding_;
  absl::Duration warm_up_ = -absl::InfiniteDuration();
  std::vector<std::tuple<bool, Suspect::Trouble, const v1::Client*>> suspects_;
};

}  // namespace

Finding Look(const Fleet& fleet, const Tolerance& tolerance, absl::Duration bake, Memory& memory) {
  const Roster roster(fleet.members, fleet.now, !fleet.needs_controls, memory);
  for (const Round& round : fleet.rounds) AddPoint(round.end, ScoreRound(round, roster), roster);
  const bool is_point_due =
      memory.series().empty() ||
      fleet.now - rpc::FromProto(memory.series().rbegin()->time()) >= absl::Seconds(5);
  if (fleet.sample_interval == absl::ZeroDuration() && is_point_due)
    AddPoint(fleet.now, {}, roster);

  const Blame blame = AssignBlame(fleet, tolerance, bake, roster);
  Finding finding{.breach = blame.breach, .suspicion = blame.suspicion};
  Census census(fleet, roster, blame, finding);
  for (const Entry& entry : roster.entries()) census.Count(entry);
  census.NameSuspects();
  *finding.verdict.mutable_series() = memory.series();

  const v1::Verdict::Cohort& on = finding.verdict.on_branch();
  if (on.rejected() > tolerance.max_rejections) {
    finding.breach =
        absl::StrCat(on.rejected(), " of ", on.clients(),
                     on.clients() == 1 ? " client" : " clients", " on the branch rejected it");
  }
  // Short of a second look, a doubt is no time to put more clients at risk.
  const bool may_move =
      blame.suspicion.empty() || memory.has_suspicion() || blame.signal == v1::SIGNAL_STARTS;
  finding.picked = PickShares(roster, fleet.percents, may_move);
  return finding;
}

void NotePass(Memory& memory) {
  for (auto& [name, record] : *memory.mutable_clients()) record.set_proven(record.on());
  auto& series = *memory.mutable_series();
  series.erase(series.begin(), series.end() - std::min(series.size(), kLeadingPoints / 2));
  memory.clear_point_gap_ms();
}

}  // namespace serin::admin::verdict
