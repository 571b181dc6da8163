#include <algorithm>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"

#include "admin-service/gates/gate_store.h"
#include "admin-service/gates/traffic_feed.h"
#include "admin-service/outbound/endpoint_store.h"
#include "admin-service/rollout/pipelines/run_branch.h"
#include "admin-service/rollout/stages/client_watch.h"
#include "admin-service/rollout/stages/kinds.h"
#include "admin-service/rollout/stages/last_watch.h"
#include "admin-service/rollout/stages/stored_gates.h"
#include "admin-service/workloads/health.h"
#include "admin-service/workloads/workload_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/api/signals.h"
#include "common/model/api/time.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

using internal::v1::HealthGateMemory;

constexpr absl::Duration kLookInterval = absl::Milliseconds(200);
// Between gates, which can be for days.
constexpr absl::Duration kWatchInterval = absl::Milliseconds(400);
// How long the first step waits to learn which clients have traffic.
constexpr absl::Duration kLongestPreparation = absl::Seconds(10);

verdict::Criteria CriteriaIn(FieldReader& fields) {
  verdict::Criteria criteria;
  verdict::Tolerance& tolerance = criteria.tolerance;
  criteria.bake = fields.Time("bake", criteria.bake);
  criteria.hold_timeout = fields.Time("holdTimeout", criteria.hold_timeout);
  tolerance.max_rejections = fields.Count("maxRejections", tolerance.max_rejections);
  tolerance.loss_margin = fields.Number("lossMargin", tolerance.loss_margin, 0, 100);
  criteria.liveness_only = fields.Flag("livenessOnly");
  for (const std::string& word : fields.Texts("ignore")) {
    const absl::StatusOr<v1::Signal> signal = ParseSignal(word);
    if (signal.ok()) tolerance.ignored.insert(*signal);
    fields.Check(signal.status());
  }
  // What makes the mean slower makes the tail so too.
  if (tolerance.ignored.contains(v1::SIGNAL_LATENCY))
    tolerance.ignored.insert(v1::SIGNAL_TAIL_LATENCY);
  for (const std::string& gate : fields.Texts("gates")) {
    const absl::StatusOr<Id> id = Id::Parse(IdKind::kGate, gate);
    if (id.ok()) criteria.gates.insert(id->key());
    fields.Check(id.status());
  }
  if (criteria.gates.size() > limits::kGatesPerStage) {
    fields.Refuse(absl::StrCat("a stage can have ", limits::kGatesPerStage, " gates at most"));
  }
  if (criteria.hold_timeout < absl::Seconds(1)) fields.Refuse("holdTimeout must be 1s or more");
  return criteria;
}

// Judges the clients on the branch and the pods of a canary, and asks the stored gates: for the
// bake time as a stage, and for as long as it is asked to between stages.
class HealthGateStage final : public Stage {
 public:
  HealthGateStage(const Publisher& publisher, verdict::Criteria criteria, absl::Duration timeout)
      : publisher_(publisher), criteria_(std::move(criteria)), timeout_(timeout) {}

  bool is_gate() const override { return true; }
  std::set<std::string> gates() const override { return criteria_.gates; }

  absl::Status CheckReferences(Read& read, const ResourceName& user) const override {
    for (const std::string& id : criteria_.gates) {
      ASSIGN_OR_RETURN(const v1::Gate gate,
                       FindUsableGate(read.tx(), {.app = user.app, .gate = Id(id)}));
      RETURN_IF_ERROR(RequestTo(read.tx(), gate.endpoint(), user).status());
    }
    return absl::OkStatus();
  }

  absl::Status CheckStart(Read& read, const PipelineRun& run) const override {
    // Not on saving, when either may be a parameter.
    if (timeout_ <= criteria_.bake) {
      return Error(reasons::kInvalidPipeline, "a healthGate's timeout of ",
                   absl::FormatDuration(timeout_), " leaves no time for its bake of ",
                   absl::FormatDuration(criteria_.bake), "; did you mean holdTimeout?");
    }
    if (!criteria_.gates.empty() && run.target.branch.empty()) return absl::OkStatus();
    if (run.target.branch.empty())
      return CheckStartWithoutBranch(read, run, criteria_.liveness_only);
    ASSIGN_OR_RETURN(const Namespace branch, BranchToStartOn(read, run));
    if (!criteria_.gates.empty() || criteria_.liveness_only) return absl::OkStatus();
    ASSIGN_OR_RETURN(auto observations, ObserveClients(read.tx(), branch, absl::InfiniteFuture()));
    std::erase_if(observations, [](const Observation& observation) {
      return !observation.counts || !observation.client.watching();
    });
    const auto can_reject = [](const Observation& one) { return one.client.can_reject(); };
    if (observations.empty() || std::ranges::any_of(observations, can_reject))
      return absl::OkStatus();
    ASSIGN_OR_RETURN(const bool is_measured,
                     HasMeasuredTraffic(read.tx(), branch.root(), observations));
    if (is_measured) return absl::OkStatus();
    return Error(reasons::kGateNeeded, "no client of ", branch.root().name.target(),
                 " checks a release or has measured requests, so a bad one could pass unnoticed; "
                 "give the environment metrics, add a gate, or say that liveness alone will do");
  }

  absl::StatusOr<Progress> Tick(StageContext& context) const override {
    ASSIGN_OR_RETURN(HealthGateMemory memory, context.ParseMemory<HealthGateMemory>());
    const HealthGateMemory before = memory;
    ClientLook look = WithoutClients(kLookInterval);
    std::string notice;
    if (!context.run().target.branch.empty()) {
      ASSIGN_OR_RETURN(const Namespace branch, FindRunBranch(context));
      notice = RestartIfParentMoved(context, branch, memory);
      ASSIGN_OR_RETURN(look,
                       LookAtBranch(context, branch, criteria_,
                                    absl::FromUnixMicros(memory.since_micros()), kLookInterval));
    }
    RETURN_IF_ERROR(Complete(context, criteria_, look, memory));
    const v1::Verdict verdict = verdict::Judge(criteria_, look.situation, memory);
    context.memory() = memory.SerializeAsString();
    if (verdict.outcome() == v1::Verdict::OUTCOME_PASSED) {
      ASSIGN_OR_RETURN(internal::v1::WatchMemory * watch, context.LoadWatch());
      verdict::NotePass(*watch->mutable_fleet());
      watch->set_passed_ms(absl::ToUnixMillis(context.now()));
      watch->set_bake_ms(absl::ToInt64Milliseconds(rpc::FromProto(verdict.bake())));
    }
    Progress progress = ProgressFor(verdict, look.poll_after);
    progress.message = notice + progress.message;
    progress.looks_ahead = !notice.empty();
    progress.emits_event = !notice.empty() || verdict.outcome() != before.last_outcome() ||
                           memory.last_doubt() != before.last_doubt();
    return progress;
  }

  absl::StatusOr<Progress> Watch(StageContext& context) const override {
    ASSIGN_OR_RETURN(HealthGateMemory memory, context.ParseMemory<HealthGateMemory>());
    ASSIGN_OR_RETURN(const internal::v1::WatchMemory* watch, context.LoadWatch());
    ASSIGN_OR_RETURN(Progress progress,
                     watch->has_promotion()
                         ? WatchPromotion(context, publisher_, criteria_, kWatchInterval, memory)
                         : WatchMeanwhile(context, memory));
    context.memory() = memory.SerializeAsString();
    return progress;
  }

 private:
  static absl::Status CheckStartWithoutBranch(Read& read, const PipelineRun& run,
                                              bool liveness_only) {
    ASSIGN_OR_RETURN(const auto workload_ids, workloads::ListWorkloadIds(read.tx(), run.target));
    if (!workload_ids.empty() && liveness_only) return absl::OkStatus();
    return Error(reasons::kGateNeeded, run.target.target(),
                 " is not a branch, so a healthGate has no clients to watch; give it gates",
                 workload_ids.empty() ? "" : ", or say that the pods' staying ready will do");
  }

  static ClientLook WithoutClients(absl::Duration interval) {
    return {.situation = {.period = interval}, .poll_after = interval};
  }

  // Adds the pods and the stored gates to what is known of the clients.
  static absl::Status Complete(StageContext& context, const verdict::Criteria& criteria,
                               ClientLook& look, HealthGateMemory& memory) {
    look.situation.elapsed = context.elapsed();
    ASSIGN_OR_RETURN(
        look.situation.pods,
        workloads::LoadPodHealth(context.read().tx(), context.run().name, context.now()));
    return ProbeStoredGates(context, criteria, look.situation, look.addresses, memory);
  }

  static Progress ProgressFor(const v1::Verdict& verdict, absl::Duration poll_after) {
    Progress progress = Progress::Waiting(verdict.message(), poll_after);
    if (verdict.outcome() == v1::Verdict::OUTCOME_PASSED) progress.kind = Progress::Kind::kDone;
    if (verdict.outcome() == v1::Verdict::OUTCOME_FAILED) progress.kind = Progress::Kind::kFailed;
    progress.verdict = verdict;
    return progress;
  }

  absl::StatusOr<Progress> WatchMeanwhile(StageContext& context, HealthGateMemory& memory) const {
    verdict::Criteria criteria = criteria_;
    // They may be about what a later stage has yet to bring.
    if (!context.start_time()) criteria.gates.clear();
    ClientLook look = WithoutClients(kWatchInterval);
    const int64_t parent_release = memory.parent_release();
    if (!context.run().target.branch.empty()) {
      ASSIGN_OR_RETURN(const Namespace branch, FindRunBranch(context));
      memory.set_parent_release(branch.root().current_release);
      // A canary's stages start and stop pods on purpose, and the pods' own health speaks for them.
      if (!branch.workload.empty() || branch.ended) {
        criteria.tolerance.ignored.insert(
            {v1::SIGNAL_LOSSES, v1::SIGNAL_STARTS, v1::SIGNAL_REQUESTS});
      }
      ASSIGN_OR_RETURN(
          look, LookAtBranch(context, branch, criteria, context.unjudged_since(), kWatchInterval));
    }
    RETURN_IF_ERROR(Complete(context, criteria, look, memory));
    v1::Verdict verdict = verdict::JudgeMeanwhile(criteria, look.situation, memory);
    if (look.awaits_past && verdict.outcome() == v1::Verdict::OUTCOME_HEALTHY &&
        context.elapsed() < kLongestPreparation) {
      verdict.set_outcome(v1::Verdict::OUTCOME_INCONCLUSIVE);
      verdict.set_message("reading the clients' past traffic");
      return ProgressFor(verdict, kLookInterval / 4);
    }
    Progress progress = ProgressFor(verdict, look.poll_after);
    const std::string doubt =
        look.situation.clients && !look.situation.clients->suspicion.empty() ? "suspicion" : "";
    progress.emits_event = doubt != memory.last_doubt();
    progress.looks_ahead = parent_release != memory.parent_release();
    memory.set_last_doubt(doubt);
    return progress;
  }

  // A new release of the parent changes what the branch's clients run, so the evidence so far is
  // stale.
  static std::string RestartIfParentMoved(StageContext& context, const Namespace& branch,
                                          HealthGateMemory& memory) {
    const int64_t release = branch.root().current_release;
    const bool is_first = memory.since_micros() == 0;
    if (!is_first && memory.parent_release() == release) return "";
    memory.set_parent_release(release);
    if (is_first) {
      memory.set_since_micros(absl::ToUnixMicros(context.unjudged_since()));
      return "";
    }
    verdict::RestartBake(memory);
    memory.set_restart_micros(absl::ToUnixMicros(context.now()));
    return absl::StrCat("the parent is at release ", release, " now, so the bake starts again; ");
  }

  const Publisher& publisher_;
  verdict::Criteria criteria_;
  absl::Duration timeout_;
};

}  // namespace

StageKind HealthGateKind(const Publisher& publisher) {
  return {"healthGate",
          {"analysis"},
          [&publisher](FieldReader& fields) {
            const absl::Duration timeout = fields.Time("timeout", absl::InfiniteDuration());
            return std::make_unique<HealthGateStage>(publisher, CriteriaIn(fields), timeout);
          },
          [&publisher] {
            return std::make_unique<HealthGateStage>(publisher, verdict::Criteria(),
                                                     absl::InfiniteDuration());
          }};
}

}  // namespace serin::admin
