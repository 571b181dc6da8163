#include "admin-service/gates/judge.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

#include "common/model/api/time.h"

namespace serin::admin {
namespace {

using internal::v1::GateWatch;
using v1::Verdict;

// If a look comes later than planned by more than this, nobody was watching in between.
constexpr absl::Duration kLongestDelay = absl::Seconds(1);
// Clients that go together, on and off the branch, are not all heard of together.
constexpr absl::Duration kLossSettlingTime = absl::Seconds(2);
// Two missed heartbeats.
constexpr absl::Duration kLongestSilence = absl::Seconds(5);
// How long it can take to notice that a long-polling client has died.
constexpr absl::Duration kShortestPollingBake = absl::Seconds(12);

std::string CountOf(int clients) {
  return absl::StrCat(clients, clients == 1 ? " client" : " clients");
}

int LostOf(const Verdict::Cohort& cohort) { return cohort.vanished() + cohort.restarting(); }

bool LosesTooMany(const GateTerms& terms, const Cohorts& cohorts, int lost_on, int lost_off) {
  const auto percent = [](int part, int whole) { return whole == 0 ? 0 : 100.0 * part / whole; };
  return percent(lost_on, cohorts.on.clients()) >
         percent(lost_off, cohorts.off.clients()) + terms.loss_margin;
}

// Whether the losses off the branch account for those on it. Not if most of the branch is lost, and
// one client that happens to leave a small remainder does not account for several.
bool AreExcused(const GateTerms& terms, const Cohorts& cohorts, int lost_on) {
  const int lost_off = LostOf(cohorts.off);
  int excuse = lost_on > lost_off ? std::max(0, lost_off - 1) : lost_off;
  if (2 * lost_on > cohorts.on.clients()) excuse = 0;
  return !LosesTooMany(terms, cohorts, lost_on, excuse);
}

// Why one of the stored gates has `outcome`, or empty.
std::string ReadingWith(Verdict::Outcome outcome, const Verdict& verdict) {
  const auto found = std::ranges::find(verdict.readings(), outcome, &Verdict::Reading::outcome);
  if (found == verdict.readings().end()) return "";
  return absl::StrCat("gate ", found->gate(), ": ", found->message());
}

// Whether too many clients have been lost for long enough to be sure of it.
bool HasSettledLoss(const GateTerms& terms, const Look& look, GateWatch& watch) {
  if (!LosesTooMany(terms, look.cohorts, LostOf(look.cohorts.on), LostOf(look.cohorts.off))) {
    watch.clear_losing_since_ms();
    return false;
  }
  if (!watch.has_losing_since_ms()) {
    watch.set_losing_since_ms(absl::ToInt64Milliseconds(look.elapsed));
  }
  return look.elapsed - absl::Milliseconds(watch.losing_since_ms()) >= kLossSettlingTime;
}

std::string BreachIn(const GateTerms& terms, const Look& look, const Verdict& verdict,
                     GateWatch& watch) {
  const Cohorts& cohorts = look.cohorts;
  const Verdict::Cohort& on = cohorts.on;
  if (on.rejected() > terms.max_rejections) {
    return absl::StrCat(on.rejected(), " of ", CountOf(on.clients()), " on the branch rejected it");
  }
  if (look.pods && !look.pods->breach.empty()) return look.pods->breach;
  if (HasSettledLoss(terms, look, watch)) {
    return absl::StrCat(LostOf(on), " of ", CountOf(on.clients()),
                        " on the branch vanished or kept restarting, against ", LostOf(cohorts.off),
                        " of ", cohorts.off.clients(), " off it");
  }
  return ReadingWith(Verdict::OUTCOME_FAILED, verdict);
}

// Why there is no telling. The cause stays the same while the number of clients changes.
struct Doubt {
  std::string str() const {
    return clients == 0 ? cause : absl::StrCat(cause, " ", CountOf(clients));
  }

  std::string cause;
  int clients = 0;
};

// `all_must_confirm` at the start and end of a bake. In between, clients come and go.
Doubt DoubtAbout(const GateTerms& terms, const Look& look, const Verdict& verdict,
                 bool all_must_confirm) {
  const Cohorts& cohorts = look.cohorts;
  if (look.pods && !look.pods->doubt.empty()) return {look.pods->doubt};
  if (!look.has_branch && !look.pods && terms.gates.empty())
    return {"the rollout has no canary to watch"};
  if (!look.has_branch) return {ReadingWith(Verdict::OUTCOME_INCONCLUSIVE, verdict)};
  if (!look.replica_silence) return {"no config replica is reporting"};
  if (*look.replica_silence > kLongestSilence) return {"a config replica has stopped reporting"};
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
      !LosesTooMany(terms, cohorts, lost, LostOf(cohorts.off)) &&
      !AreExcused(terms, cohorts, lost)) {
    return {"clients were lost off the branch too, but that may not explain its loss of", lost};
  }
  if (cohorts.served_reporting == 0 && terms.gates.empty() && !terms.liveness_only) {
    return {"no client on the branch can reject it, and there is no gate to ask"};
  }
  return {ReadingWith(Verdict::OUTCOME_INCONCLUSIVE, verdict)};
}

// Whether every source has spoken since the bake ended, so that none hides a late breach.
bool IsConfirmed(const GateTerms& terms, const Look& look, const GateWatch& watch) {
  const auto is_fresh = [&watch](const auto& probe) {
    return probe.second.asked_ms() >= watch.baked_at_ms();
  };
  const Cohorts& cohorts = look.cohorts;
  const absl::Duration since_baked = look.elapsed - absl::Milliseconds(watch.baked_at_ms());
  return look.replica_silence <= since_baked && (!look.pods || look.pods->silence <= since_baked) &&
         std::ranges::all_of(watch.probes(), is_fresh) &&
         AreExcused(terms, cohorts, LostOf(cohorts.on) + cohorts.leaving);
}

std::string WhatIsHealthy(const Look& look) {
  const std::string clients = CountOf(look.cohorts.served) + " on the branch";
  if (!look.pods) return look.has_branch ? clients : "no gate breached";
  return absl::StrCat(look.pods->ready, look.pods->ready == 1 ? " new pod" : " new pods", " ready",
                      look.has_branch ? " and " + clients : "");
}

Verdict NumbersOf(const GateTerms& terms, const Look& look, const GateWatch& watch) {
  Verdict verdict = look.has_branch ? VerdictAbout(look.cohorts) : Verdict();
  for (const std::string& gate : terms.gates) {
    Verdict::Reading& reading = *verdict.add_readings();
    const auto probe = watch.probes().find(gate);
    if (probe != watch.probes().end() && probe->second.has_reading()) {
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

Verdict Judge(const GateTerms& terms, const Look& look, GateWatch& watch) {
  const int64_t now_ms = absl::ToInt64Milliseconds(look.elapsed);
  const int64_t gap_ms = std::clamp<int64_t>(
      now_ms - watch.last_look_ms(), 0, absl::ToInt64Milliseconds(look.period + kLongestDelay));
  const absl::Duration bake =
      look.cohorts.served_polling > 0 ? std::max(terms.bake, kShortestPollingBake) : terms.bake;
  const bool was_healthy = watch.last_outcome() == Verdict::OUTCOME_HEALTHY;
  if (watch.last_outcome() == Verdict::OUTCOME_INCONCLUSIVE) {
    watch.set_held_ms(watch.held_ms() + gap_ms);
  }

  Verdict verdict = NumbersOf(terms, look, watch);
  const auto conclude = [&](Verdict::Outcome outcome, const std::string& message) {
    verdict.set_outcome(outcome);
    verdict.set_message(message);
    *verdict.mutable_bake() = rpc::ToProto(bake);
    *verdict.mutable_baked() = rpc::ToProto(std::min(absl::Milliseconds(watch.baked_ms()), bake));
    watch.set_last_look_ms(now_ms);
    watch.set_last_outcome(outcome);
    return verdict;
  };
  if (const std::string breach = BreachIn(terms, look, verdict, watch); !breach.empty()) {
    return conclude(Verdict::OUTCOME_FAILED, breach);
  }
  const bool all_must_confirm = (watch.baked_ms() == 0 && !was_healthy) || watch.has_baked_at_ms();
  const Doubt doubt = DoubtAbout(terms, look, verdict, all_must_confirm);
  watch.set_last_doubt(doubt.cause);
  if (!doubt.cause.empty()) {
    if (absl::Milliseconds(watch.held_ms()) < terms.hold_timeout) {
      return conclude(Verdict::OUTCOME_INCONCLUSIVE, doubt.str());
    }
    return conclude(Verdict::OUTCOME_FAILED,
                    absl::StrCat("inconclusive for ", absl::FormatDuration(terms.hold_timeout),
                                 ": ", doubt.str()));
  }

  if (was_healthy) watch.set_baked_ms(watch.baked_ms() + gap_ms);
  const std::string healthy = WhatIsHealthy(look);
  if (absl::Milliseconds(watch.baked_ms()) < bake) {
    watch.clear_baked_at_ms();
  } else if (!watch.has_baked_at_ms()) {
    watch.set_baked_at_ms(now_ms);
  } else if (IsConfirmed(terms, look, watch)) {
    return conclude(Verdict::OUTCOME_PASSED,
                    absl::StrCat("healthy for ", absl::FormatDuration(bake), " with ", healthy));
  }
  return conclude(Verdict::OUTCOME_HEALTHY, "baking with " + healthy);
}

void RestartBake(GateWatch& watch) {
  watch.clear_baked_ms();
  watch.clear_baked_at_ms();
  watch.clear_probes();
  if (watch.last_outcome() == Verdict::OUTCOME_HEALTHY) watch.clear_last_outcome();
}

}  // namespace serin::admin
