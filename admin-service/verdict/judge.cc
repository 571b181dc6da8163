#include "admin-service/verdict/judge.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

#include "admin-service/verdict/evidence.h"
#include "common/model/api/time.h"

namespace serin::admin::verdict {
namespace {

using internal::v1::HealthGateMemory;
using v1::Verdict;

// If a look is later than planned by more than this, the rest of the gap does not count.
constexpr absl::Duration kLongestDelay = absl::Seconds(1);
// Two missed heartbeats.
constexpr absl::Duration kLongestReportAge = absl::Seconds(5);
// The first two may be from before the change.
constexpr int kFewestSamples = 5;

std::string Clients(int count) { return absl::StrCat(count, count == 1 ? " client" : " clients"); }

// Why one of the stored gates has `outcome`, or empty.
std::string ReadingWith(Verdict::Outcome outcome, const Verdict& verdict) {
  const auto found = std::ranges::find(verdict.readings(), outcome, &Verdict::Reading::outcome);
  if (found == verdict.readings().end()) return "";
  return absl::StrCat("gate ", found->gate(), ": ", found->message());
}

std::string BreachIn(const Situation& situation, const Verdict& verdict) {
  if (situation.clients && !situation.clients->breach.empty()) return situation.clients->breach;
  if (situation.pods && !situation.pods->breach.empty()) return situation.pods->breach;
  return ReadingWith(Verdict::OUTCOME_FAILED, verdict);
}

// The cause stays the same while the numbers in the details change.
struct Doubt {
  std::string cause;
  std::string details;
};

Doubt AboutClients(std::string cause, int count) {
  return {std::move(cause), " " + Clients(count)};
}

// `all_must_confirm` at the start and end of a bake. In between, clients come and go.
Doubt DoubtAboutClients(const Criteria& criteria, const Situation& situation, const Finding& found,
                        bool all_must_confirm) {
  const Verdict::Cohort& on = found.verdict.on_branch();
  if (!situation.replica_report_age) return {"no config replica is reporting"};
  if (*situation.replica_report_age > kLongestReportAge)
    return {"a config replica has stopped reporting"};
  if (found.stranded > 0)
    return AboutClients("a config replica was lost, and with it", found.stranded);
  if (!found.suspicion.empty()) return {"in doubt: ", found.suspicion};
  if (on.pending() > 0 && (all_must_confirm || found.served == 0)) {
    return AboutClients("the change has yet to be taken by", on.pending());
  }
  if (found.served == 0 && on.rejected() > 0) {
    return AboutClients("no client runs with the change, which was rejected by", on.rejected());
  }
  if (found.served == 0 && found.verdict.uncounted() > 0) {
    return AboutClients(
        "no live client is on the branch; for want of an access key or an app, it leaves out",
        found.verdict.uncounted());
  }
  if (found.served == 0) return {"no live client is on the branch"};
  if (criteria.liveness_only) return {};
  if (found.witnesses == 0 && found.warming_up > 0)
    return {"the clients that have started with the change are warming up"};
  // A stored gate cannot see a change that has yet to take effect either.
  if (found.witnesses == 0 && found.need_restart > 0) {
    return {
        "the change takes a restart, and no client has started with it; restart one that is on the "
        "branch, under the same id"};
  }
  if (!situation.traffic_trouble.empty()) {
    return {"the clients' requests cannot be read: ", situation.traffic_trouble};
  }
  if (found.witnesses == 0 && criteria.gates.empty()) {
    return {
        "no client on the branch can reject it or has measured requests, and there is no gate to "
        "ask"};
  }
  return {};
}

Doubt DoubtIn(const Criteria& criteria, const Situation& situation, const Verdict& verdict,
              bool all_must_confirm) {
  if (situation.pods && !situation.pods->inconclusive_reason.empty())
    return {situation.pods->inconclusive_reason};
  if (situation.clients) {
    Doubt doubt = DoubtAboutClients(criteria, situation, *situation.clients, all_must_confirm);
    if (!doubt.cause.empty()) return doubt;
  } else if (!situation.pods && criteria.gates.empty()) {
    return {"the rollout has no canary to watch"};
  }
  return {ReadingWith(Verdict::OUTCOME_INCONCLUSIVE, verdict)};
}

// Whether every source has reported since the bake ended, so that none hides a late breach.
bool IsConfirmed(const Situation& situation, const HealthGateMemory& memory) {
  const auto is_fresh = [&memory](const auto& probe) {
    return probe.second.asked_ms() >= memory.baked_at_ms();
  };
  const absl::Duration since_baked = situation.elapsed - absl::Milliseconds(memory.baked_at_ms());
  return situation.replica_report_age <= since_baked &&
         (!situation.pods || situation.pods->age <= since_baked) &&
         std::ranges::all_of(memory.probes(), is_fresh) &&
         !(situation.clients && situation.clients->is_settling());
}

// The signal's means over the series, as in ", errors 0.1% against 0.12%".
std::string MeansOf(v1::Signal signal, absl::string_view name, const Verdict& verdict) {
  double on = 0;
  double off = 0;
  int count = 0;
  for (const Verdict::Point& point : verdict.series()) {
    const auto found = std::ranges::find(point.values(), signal, &Verdict::Comparison::signal);
    if (found == point.values().end() || !found->has_on_branch() || !found->has_off_branch())
      continue;
    on += found->on_branch();
    off += found->off_branch();
    ++count;
  }
  if (count == 0) return "";
  return absl::StrCat(", ", name, " ", InWords(signal, on / count), " against ",
                      InWords(signal, off / count));
}

std::string WhatIsHealthy(const Situation& situation, const Verdict& verdict) {
  const std::string clients =
      situation.clients ? absl::StrCat(Clients(situation.clients->served), " on the branch",
                                       MeansOf(v1::SIGNAL_ERRORS, "errors", verdict),
                                       MeansOf(v1::SIGNAL_LATENCY, "latency", verdict))
                        : "";
  if (!situation.pods) return situation.clients ? clients : "no gate breached";
  return absl::StrCat(situation.pods->ready, situation.pods->ready == 1 ? " new pod" : " new pods",
                      " ready", situation.clients ? " and " + clients : "");
}

Verdict NumbersOf(const Criteria& criteria, const Situation& situation,
                  const HealthGateMemory& memory) {
  Verdict verdict = situation.clients ? situation.clients->verdict : Verdict();
  for (const std::string& gate : criteria.gates) {
    Verdict::Reading& reading = *verdict.add_readings();
    const auto probe = memory.probes().find(gate);
    if (probe != memory.probes().end() && probe->second.has_reading()) {
      reading = probe->second.reading();
    } else {
      reading.set_outcome(Verdict::OUTCOME_INCONCLUSIVE);
      reading.set_message("waiting for its first answer");
    }
    reading.set_gate(gate);
  }
  return verdict;
}

// The bake that was asked for, unless that is too short to show anything.
absl::Duration BakeFor(const Criteria& criteria, const Situation& situation) {
  const bool polls = situation.clients && situation.clients->served_polling > 0;
  return std::max({criteria.bake, kFewestSamples * situation.sample_interval,
                   polls ? kPollNotice : absl::ZeroDuration()});
}

}  // namespace

Verdict Judge(const Criteria& criteria, const Situation& situation, HealthGateMemory& memory) {
  const int64_t now_ms = absl::ToInt64Milliseconds(situation.elapsed);
  const int64_t gap_ms =
      std::clamp<int64_t>(now_ms - memory.last_look_ms(), 0,
                          absl::ToInt64Milliseconds(situation.period + kLongestDelay));
  const absl::Duration bake = BakeFor(criteria, situation);
  const bool was_healthy = memory.last_outcome() == Verdict::OUTCOME_HEALTHY;
  if (memory.last_outcome() == Verdict::OUTCOME_INCONCLUSIVE) {
    memory.set_held_ms(memory.held_ms() + gap_ms);
  }
  Verdict verdict = NumbersOf(criteria, situation, memory);
  const auto conclude = [&](Verdict::Outcome outcome, const std::string& message) {
    verdict.set_outcome(outcome);
    verdict.set_message(message);
    *verdict.mutable_bake() = rpc::ToProto(bake);
    *verdict.mutable_baked() = rpc::ToProto(std::min(absl::Milliseconds(memory.baked_ms()), bake));
    memory.set_last_look_ms(now_ms);
    memory.set_last_outcome(outcome);
    return verdict;
  };
  if (const std::string breach = BreachIn(situation, verdict); !breach.empty()) {
    return conclude(Verdict::OUTCOME_FAILED, breach);
  }
  const bool all_must_confirm =
      (memory.baked_ms() == 0 && !was_healthy) || memory.has_baked_at_ms();
  const Doubt doubt = DoubtIn(criteria, situation, verdict, all_must_confirm);
  memory.set_last_doubt(doubt.cause);
  if (!doubt.cause.empty()) {
    if (absl::Milliseconds(memory.held_ms()) < criteria.hold_timeout) {
      return conclude(Verdict::OUTCOME_INCONCLUSIVE, doubt.cause + doubt.details);
    }
    return conclude(Verdict::OUTCOME_FAILED,
                    absl::StrCat("inconclusive for ", absl::FormatDuration(criteria.hold_timeout),
                                 ": ", doubt.cause, doubt.details));
  }

  if (was_healthy) memory.set_baked_ms(memory.baked_ms() + gap_ms);
  const std::string healthy = WhatIsHealthy(situation, verdict);
  if (absl::Milliseconds(memory.baked_ms()) < bake) {
    memory.clear_baked_at_ms();
  } else if (!memory.has_baked_at_ms()) {
    memory.set_baked_at_ms(now_ms);
  } else if (IsConfirmed(situation, memory)) {
    return conclude(Verdict::OUTCOME_PASSED,
                    absl::StrCat("healthy for ", absl::FormatDuration(bake), " with ", healthy));
  }
  return conclude(Verdict::OUTCOME_HEALTHY, "baking with " + healthy);
}

Verdict JudgeMeanwhile(const Criteria& criteria, const Situation& situation,
                       HealthGateMemory& memory) {
  Verdict verdict = NumbersOf(criteria, situation, memory);
  const std::string breach = BreachIn(situation, verdict);
  const std::string suspicion = situation.clients ? situation.clients->suspicion : "";
  const int64_t now_ms = absl::ToInt64Milliseconds(situation.elapsed);
  if (suspicion.empty() || memory.last_outcome() != Verdict::OUTCOME_INCONCLUSIVE)
    memory.set_last_look_ms(now_ms);
  if (!breach.empty()) {
    verdict.set_outcome(Verdict::OUTCOME_FAILED);
    verdict.set_message(breach);
  } else if (absl::Milliseconds(now_ms - memory.last_look_ms()) >= criteria.hold_timeout) {
    verdict.set_outcome(Verdict::OUTCOME_FAILED);
    verdict.set_message(absl::StrCat("in doubt for ", absl::FormatDuration(criteria.hold_timeout),
                                     ": ", suspicion));
  } else if (!suspicion.empty()) {
    verdict.set_outcome(Verdict::OUTCOME_INCONCLUSIVE);
    verdict.set_message("in doubt: " + suspicion);
  } else if (situation.clients && situation.clients->is_settling()) {
    verdict.set_outcome(Verdict::OUTCOME_INCONCLUSIVE);
    verdict.set_message(absl::StrCat("in doubt: ", Clients(situation.clients->leaving),
                                     " with the change just left"));
  } else {
    verdict.set_outcome(Verdict::OUTCOME_HEALTHY);
    verdict.set_message("healthy with " + WhatIsHealthy(situation, verdict));
  }
  memory.set_last_outcome(verdict.outcome());
  return verdict;
}

void RestartBake(HealthGateMemory& memory) {
  memory.clear_baked_ms();
  memory.clear_baked_at_ms();
  memory.clear_probes();
  if (memory.last_outcome() == Verdict::OUTCOME_HEALTHY) memory.clear_last_outcome();
}

}  // namespace serin::admin::verdict
