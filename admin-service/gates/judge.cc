#include "admin-service/gates/judge.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

#include "common/model/api/time.h"

namespace serin::admin {
namespace {

using internal::v1::HealthGateMemory;
using v1::Verdict;

// If an evaluation is later than planned by more than this, the rest of the gap does not count.
constexpr absl::Duration kLongestDelay = absl::Seconds(1);
// Clients that leave together, on and off the branch, are not all reported together.
constexpr absl::Duration kLossSettlingTime = absl::Seconds(2);
// Two missed heartbeats.
constexpr absl::Duration kLongestReportAge = absl::Seconds(5);
// How long it can take to notice that a long-polling client has died.
constexpr absl::Duration kShortestPollingBake = absl::Seconds(12);

std::string CountOf(int clients) {
  return absl::StrCat(clients, clients == 1 ? " client" : " clients");
}

int LostOf(const Verdict::Cohort& cohort) { return cohort.vanished() + cohort.restarting(); }

bool LosesTooMany(const GateCriteria& criteria, const Cohorts& cohorts, int lost_on, int lost_off) {
  const auto percent = [](int part, int whole) { return whole == 0 ? 0 : 100.0 * part / whole; };
  return percent(lost_on, cohorts.on.clients()) >
         percent(lost_off, cohorts.off.clients()) + criteria.loss_margin;
}

// Whether the losses off the branch account for those on it. Not if most of the branch is lost, and
// one client that happens to leave a small remainder does not account for several.
bool AreExcused(const GateCriteria& criteria, const Cohorts& cohorts, int lost_on) {
  const int lost_off = LostOf(cohorts.off);
  int excuse = lost_on > lost_off ? std::max(0, lost_off - 1) : lost_off;
  if (2 * lost_on > cohorts.on.clients()) excuse = 0;
  return !LosesTooMany(criteria, cohorts, lost_on, excuse);
}

// Why one of the stored gates has `outcome`, or empty.
std::string ReadingWith(Verdict::Outcome outcome, const Verdict& verdict) {
  const auto found = std::ranges::find(verdict.readings(), outcome, &Verdict::Reading::outcome);
  if (found == verdict.readings().end()) return "";
  return absl::StrCat("gate ", found->gate(), ": ", found->message());
}

// Whether too many clients have been lost for long enough to be sure of it.
bool HasSettledLoss(const GateCriteria& criteria, const Evidence& evidence,
                    HealthGateMemory& memory) {
  if (!LosesTooMany(criteria, evidence.cohorts, LostOf(evidence.cohorts.on),
                    LostOf(evidence.cohorts.off))) {
    memory.clear_losing_since_ms();
    return false;
  }
  if (!memory.has_losing_since_ms()) {
    memory.set_losing_since_ms(absl::ToInt64Milliseconds(evidence.elapsed));
  }
  return evidence.elapsed - absl::Milliseconds(memory.losing_since_ms()) >= kLossSettlingTime;
}

std::string BreachIn(const GateCriteria& criteria, const Evidence& evidence, const Verdict& verdict,
                     HealthGateMemory& memory) {
  const Cohorts& cohorts = evidence.cohorts;
  const Verdict::Cohort& on = cohorts.on;
  if (on.rejected() > criteria.max_rejections) {
    return absl::StrCat(on.rejected(), " of ", CountOf(on.clients()), " on the branch rejected it");
  }
  if (evidence.pods && !evidence.pods->breach.empty()) return evidence.pods->breach;
  if (HasSettledLoss(criteria, evidence, memory)) {
    return absl::StrCat(LostOf(on), " of ", CountOf(on.clients()),
                        " on the branch vanished or kept restarting, against ", LostOf(cohorts.off),
                        " of ", cohorts.off.clients(), " off it");
  }
  return ReadingWith(Verdict::OUTCOME_FAILED, verdict);
}

// The cause stays the same while the number of clients changes.
struct InconclusiveReason {
  std::string str() const {
    return clients == 0 ? cause : absl::StrCat(cause, " ", CountOf(clients));
  }

  std::string cause;
  int clients = 0;
};

// `all_must_confirm` at the start and end of a bake. In between, clients come and go.
InconclusiveReason WhyInconclusive(const GateCriteria& criteria, const Evidence& evidence,
                                   const Verdict& verdict, bool all_must_confirm) {
  const Cohorts& cohorts = evidence.cohorts;
  if (evidence.pods && !evidence.pods->inconclusive_reason.empty())
    return {evidence.pods->inconclusive_reason};
  if (!evidence.has_branch && !evidence.pods && criteria.gates.empty())
    return {"the rollout has no canary to watch"};
  if (!evidence.has_branch) return {ReadingWith(Verdict::OUTCOME_INCONCLUSIVE, verdict)};
  if (!evidence.replica_report_age) return {"no config replica is reporting"};
  if (*evidence.replica_report_age > kLongestReportAge)
    return {"a config replica has stopped reporting"};
  if (cohorts.stranded > 0) return {"a config replica was lost, and with it", cohorts.stranded};
  if (cohorts.on.pending() > 0 && (all_must_confirm || cohorts.served == 0)) {
    return {"the change has yet to be taken by", cohorts.on.pending()};
  }
  if (cohorts.served == 0 && cohorts.on.rejected() > 0) {
    return {"no client runs with the change, which was rejected by", cohorts.on.rejected()};
  }
  if (cohorts.served == 0 && cohorts.uncounted > 0) {
    return {"no live client is on the branch; for want of an access key or an app, it leaves out",
            cohorts.uncounted};
  }
  if (cohorts.served == 0) return {"no live client is on the branch"};
  if (const int lost = LostOf(cohorts.on);
      !LosesTooMany(criteria, cohorts, lost, LostOf(cohorts.off)) &&
      !AreExcused(criteria, cohorts, lost)) {
    return {"clients were lost off the branch too, but that may not explain its loss of", lost};
  }
  if (cohorts.served_reporting == 0 && criteria.gates.empty() && !criteria.liveness_only) {
    return {"no client on the branch can reject it, and there is no gate to ask"};
  }
  return {ReadingWith(Verdict::OUTCOME_INCONCLUSIVE, verdict)};
}

// Whether every source has reported since the bake ended, so that none hides a late breach.
bool IsConfirmed(const GateCriteria& criteria, const Evidence& evidence,
                 const HealthGateMemory& memory) {
  const auto is_fresh = [&memory](const auto& probe) {
    return probe.second.asked_ms() >= memory.baked_at_ms();
  };
  const Cohorts& cohorts = evidence.cohorts;
  const absl::Duration since_baked = evidence.elapsed - absl::Milliseconds(memory.baked_at_ms());
  return evidence.replica_report_age <= since_baked &&
         (!evidence.pods || evidence.pods->age <= since_baked) &&
         std::ranges::all_of(memory.probes(), is_fresh) &&
         AreExcused(criteria, cohorts, LostOf(cohorts.on) + cohorts.leaving);
}

std::string WhatIsHealthy(const Evidence& evidence) {
  const std::string clients = CountOf(evidence.cohorts.served) + " on the branch";
  if (!evidence.pods) return evidence.has_branch ? clients : "no gate breached";
  return absl::StrCat(evidence.pods->ready, evidence.pods->ready == 1 ? " new pod" : " new pods",
                      " ready", evidence.has_branch ? " and " + clients : "");
}

Verdict NumbersOf(const GateCriteria& criteria, const Evidence& evidence,
                  const HealthGateMemory& memory) {
  Verdict verdict = evidence.has_branch ? VerdictAbout(evidence.cohorts) : Verdict();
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

}  // namespace

Verdict Judge(const GateCriteria& criteria, const Evidence& evidence, HealthGateMemory& memory) {
  const int64_t now_ms = absl::ToInt64Milliseconds(evidence.elapsed);
  const int64_t gap_ms =
      std::clamp<int64_t>(now_ms - memory.last_look_ms(), 0,
                          absl::ToInt64Milliseconds(evidence.period + kLongestDelay));
  const absl::Duration bake = evidence.cohorts.served_polling > 0
                                  ? std::max(criteria.bake, kShortestPollingBake)
                                  : criteria.bake;
  const bool was_healthy = memory.last_outcome() == Verdict::OUTCOME_HEALTHY;
  if (memory.last_outcome() == Verdict::OUTCOME_INCONCLUSIVE) {
    memory.set_held_ms(memory.held_ms() + gap_ms);
  }

  Verdict verdict = NumbersOf(criteria, evidence, memory);
  const auto conclude = [&](Verdict::Outcome outcome, const std::string& message) {
    verdict.set_outcome(outcome);
    verdict.set_message(message);
    *verdict.mutable_bake() = rpc::ToProto(bake);
    *verdict.mutable_baked() = rpc::ToProto(std::min(absl::Milliseconds(memory.baked_ms()), bake));
    memory.set_last_look_ms(now_ms);
    memory.set_last_outcome(outcome);
    return verdict;
  };
  if (const std::string breach = BreachIn(criteria, evidence, verdict, memory); !breach.empty()) {
    return conclude(Verdict::OUTCOME_FAILED, breach);
  }
  const bool all_must_confirm =
      (memory.baked_ms() == 0 && !was_healthy) || memory.has_baked_at_ms();
  const InconclusiveReason inconclusive_reason =
      WhyInconclusive(criteria, evidence, verdict, all_must_confirm);
  memory.set_last_doubt(inconclusive_reason.cause);
  if (!inconclusive_reason.cause.empty()) {
    if (absl::Milliseconds(memory.held_ms()) < criteria.hold_timeout) {
      return conclude(Verdict::OUTCOME_INCONCLUSIVE, inconclusive_reason.str());
    }
    return conclude(Verdict::OUTCOME_FAILED,
                    absl::StrCat("inconclusive for ", absl::FormatDuration(criteria.hold_timeout),
                                 ": ", inconclusive_reason.str()));
  }

  if (was_healthy) memory.set_baked_ms(memory.baked_ms() + gap_ms);
  const std::string healthy = WhatIsHealthy(evidence);
  if (absl::Milliseconds(memory.baked_ms()) < bake) {
    memory.clear_baked_at_ms();
  } else if (!memory.has_baked_at_ms()) {
    memory.set_baked_at_ms(now_ms);
  } else if (IsConfirmed(criteria, evidence, memory)) {
    return conclude(Verdict::OUTCOME_PASSED,
                    absl::StrCat("healthy for ", absl::FormatDuration(bake), " with ", healthy));
  }
  return conclude(Verdict::OUTCOME_HEALTHY, "baking with " + healthy);
}

void RestartBake(HealthGateMemory& memory) {
  memory.clear_baked_ms();
  memory.clear_baked_at_ms();
  memory.clear_probes();
  if (memory.last_outcome() == Verdict::OUTCOME_HEALTHY) memory.clear_last_outcome();
}

}  // namespace serin::admin
