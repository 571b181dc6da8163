#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/time/clock.h"

#include "admin-service/core/conventions.h"
#include "admin-service/fleet/session_store.h"
#include "admin-service/gates/gate_store.h"
#include "admin-service/gates/judge.h"
#include "admin-service/gates/observe_clients.h"
#include "admin-service/gates/probe.h"
#include "admin-service/outbound/endpoint_store.h"
#include "admin-service/rollout/pipelines/run_branch.h"
#include "admin-service/rollout/stages/kinds.h"
#include "admin-service/workloads/health.h"
#include "admin-service/workloads/workload_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/api/time.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

using internal::v1::HealthGateMemory;

constexpr absl::Duration kEvaluationInterval = absl::Milliseconds(200);
constexpr absl::Duration kLongestUsualInterval = absl::Seconds(15);

// Watches the clients on the branch and the pods of a canary, and asks the stored gates, for the
// bake time.
class HealthGateStage final : public Stage {
 public:
  explicit HealthGateStage(FieldReader& fields)
      : timeout_(fields.Time("timeout", absl::InfiniteDuration())) {
    criteria_.bake = fields.Time("bake", criteria_.bake);
    criteria_.hold_timeout = fields.Time("holdTimeout", criteria_.hold_timeout);
    criteria_.max_rejections = fields.Count("maxRejections", criteria_.max_rejections);
    criteria_.loss_margin = fields.Number("lossMargin", criteria_.loss_margin, 0, 100);
    criteria_.liveness_only = fields.Flag("livenessOnly");
    for (const std::string& gate : fields.Texts("gates")) {
      const absl::StatusOr<Id> id = Id::Parse(IdKind::kGate, gate);
      if (id.ok()) criteria_.gates.insert(id->key());
      fields.Check(id.status());
    }
    if (criteria_.gates.size() > limits::kGatesPerStage) {
      fields.Refuse(absl::StrCat("a stage can have ", limits::kGatesPerStage, " gates at most"));
    }
    if (criteria_.hold_timeout < absl::Seconds(1)) fields.Refuse("holdTimeout must be 1s or more");
  }

  std::set<std::string> gates() const override { return criteria_.gates; }

  absl::Status CheckReferences(Read& read, const ResourceName& user) const override {
    for (const std::string& id : criteria_.gates) {
      ASSIGN_OR_RETURN(const v1::Gate gate, FindGate(read.tx(), {.app = user.app, .gate = Id(id)}));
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
    if (run.target.branch.empty()) return CheckStartWithoutBranch(read, run);
    ASSIGN_OR_RETURN(const Namespace branch, BranchToStartOn(read, run));
    if (!criteria_.gates.empty() || criteria_.liveness_only) return absl::OkStatus();
    ASSIGN_OR_RETURN(auto observations, ObserveClients(read.tx(), branch, absl::InfiniteFuture()));
    std::erase_if(observations, [](const Observation& observation) {
      return !observation.counts || !observation.client.watching();
    });
    if (observations.empty() || std::ranges::any_of(observations, &Observation::reports)) {
      return absl::OkStatus();
    }
    return Error(reasons::kGateNeeded, "no client of ", branch.root().name.target(),
                 " can reject a release, as Apollo's cannot, so a bad one could pass unnoticed; "
                 "add a gate, or say that liveness alone will do");
  }

  absl::StatusOr<Progress> Tick(StageContext& context) const override {
    ASSIGN_OR_RETURN(HealthGateMemory memory, context.ParseMemory<HealthGateMemory>());
    const HealthGateMemory before = memory;
    ASSIGN_OR_RETURN(const Evaluation evaluation, context.run().target.branch.empty()
                                                      ? EvaluateWithoutBranch(context, memory)
                                                      : EvaluateBranch(context, memory));
    context.memory() = memory.SerializeAsString();

    const auto& [verdict, notice, poll_after] = evaluation;
    Progress progress = Progress::Waiting(notice + verdict.message(), poll_after);
    if (verdict.outcome() == v1::Verdict::OUTCOME_PASSED) progress.kind = Progress::Kind::kDone;
    if (verdict.outcome() == v1::Verdict::OUTCOME_FAILED) progress.kind = Progress::Kind::kFailed;
    progress.verdict = verdict;
    progress.emits_event = !notice.empty() || verdict.outcome() != before.last_outcome() ||
                           memory.last_doubt() != before.last_doubt();
    return progress;
  }

 private:
  struct Evaluation {
    v1::Verdict verdict;
    // What else has happened, to go before the verdict's message.
    std::string notice;
    // The time until the next evaluation.
    absl::Duration poll_after = kEvaluationInterval;
  };

  absl::Status CheckStartWithoutBranch(Read& read, const PipelineRun& run) const {
    if (!criteria_.gates.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto workload_ids, workloads::ListWorkloadIds(read.tx(), run.target));
    if (!workload_ids.empty() && criteria_.liveness_only) return absl::OkStatus();
    return Error(reasons::kGateNeeded, run.target.target(),
                 " is not a branch, so a healthGate has no clients to watch; give it gates",
                 workload_ids.empty() ? "" : ", or say that the pods' staying ready will do");
  }

  static absl::StatusOr<std::optional<PodHealth>> PodsOf(StageContext& context) {
    return workloads::LoadPodHealth(context.read().tx(), context.run().name, context.now());
  }

  absl::StatusOr<Evaluation> EvaluateWithoutBranch(StageContext& context,
                                                   HealthGateMemory& memory) const {
    Evidence evidence{
        .elapsed = context.elapsed(), .period = kEvaluationInterval, .has_branch = false};
    ASSIGN_OR_RETURN(evidence.pods, PodsOf(context));
    for (const std::string& gate : criteria_.gates)
      RETURN_IF_ERROR(Probe(context, gate, evidence, memory));
    return Evaluation{Judge(criteria_, evidence, memory)};
  }

  absl::StatusOr<Evaluation> EvaluateBranch(StageContext& context, HealthGateMemory& memory) const {
    const absl::Time began = absl::Now();
    db::Transaction& tx = context.read().tx();
    ASSIGN_OR_RETURN(const Namespace branch, FindRunBranch(context));
    std::string notice = RestartIfParentMoved(context, branch, memory);

    const absl::Time since = absl::FromUnixMicros(memory.since_micros());
    // Read before the clients, so that they are at least as fresh as this says.
    ASSIGN_OR_RETURN(const std::optional<absl::Time> heard,
                     OldestReplicaReport(tx, branch.environment_id));
    ASSIGN_OR_RETURN(const std::vector<Observation> observations,
                     ObserveClients(tx, branch, since));
    Evidence evidence{context.elapsed(), CohortsOf(observations, since, context.now())};
    ASSIGN_OR_RETURN(evidence.pods, PodsOf(context));
    if (heard) evidence.replica_report_age = context.now() - *heard;
    // Observing a very large fleet must leave the database time for other work.
    const absl::Duration cost = absl::Now() - began;
    const absl::Duration poll_after = std::max(kEvaluationInterval, 2 * cost);
    evidence.period = cost + poll_after;
    for (const std::string& gate : criteria_.gates) {
      if (evidence.cohorts.served > 0) RETURN_IF_ERROR(Probe(context, gate, evidence, memory));
    }

    const v1::Verdict verdict = Judge(criteria_, evidence, memory);
    // The step's first client may come late.
    if (verdict.outcome() == v1::Verdict::OUTCOME_INCONCLUSIVE) {
      ASSIGN_OR_RETURN(const std::string pinned,
                       PinIfNonePicked(context, branch, observations, since));
      if (!pinned.empty()) absl::StrAppend(&notice, pinned, "; ");
    }
    return Evaluation{verdict, notice, poll_after};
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
    RestartBake(memory);
    return absl::StrCat("the parent is at release ", release, " now, so the bake starts again; ");
  }

  absl::Duration IntervalFor(const v1::Gate& gate, const HealthGateMemory::Probe& probe) const {
    const absl::Duration usual =
        std::clamp(criteria_.bake / 10, absl::Seconds(1), kLongestUsualInterval);
    if (!gate.has_interval()) return usual;
    const absl::Duration own = rpc::FromProto(gate.interval());
    // Or one bad moment would hold the step for a whole interval, which may be past its timeout.
    const bool holds = probe.reading().outcome() == v1::Verdict::OUTCOME_INCONCLUSIVE;
    return holds ? std::min(own, usual) : own;
  }

  // Asks the stored gate when it is due, and takes its answer when that has come.
  absl::Status Probe(StageContext& context, const std::string& id, const Evidence& evidence,
                     HealthGateMemory& memory) const {
    db::Transaction& tx = context.read().tx();
    const PipelineRun& run = context.run();
    HealthGateMemory::Probe& probe = (*memory.mutable_probes())[id];
    const int64_t now_ms = absl::ToInt64Milliseconds(context.elapsed());
    const absl::StatusOr<v1::Gate> gate = context.PinnedGate(Id(id));
    absl::StatusOr<outbound::Request> request =
        gate.ok() ? RequestTo(tx, gate->endpoint(), run.target) : gate.status();
    if (absl::IsNotFound(request.status())) {
      *probe.mutable_reading() = ReadingFrom(v1::Gate(), request.status());
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(request.status());

    if (!probe.has_asking_ms()) {
      const bool due = !probe.has_reading() || probe.asked_ms() < memory.baked_at_ms() ||
                       absl::Milliseconds(now_ms - probe.asked_ms()) >= IntervalFor(*gate, probe);
      if (!due) return absl::OkStatus();
      probe.set_asking_ms(now_ms);
    }
    const PodHealth pods = evidence.pods.value_or(PodHealth());
    request = ProbeRequestFor(*gate,
                              {run.name.str(), run.target, evidence.cohorts.on_addresses,
                               evidence.cohorts.off_addresses, pods.canary, pods.stable},
                              *std::move(request));
    RETURN_IF_ERROR(request.status());
    const auto* answer = context.Ask(absl::StrCat(id, " ", probe.asking_ms()), *std::move(request));
    if (answer == nullptr) return absl::OkStatus();
    *probe.mutable_reading() = ReadingFrom(*gate, *answer);
    *probe.mutable_reading()->mutable_time() = ToTimestamp(context.now());
    probe.set_asked_ms(probe.asking_ms());
    probe.clear_asking_ms();
    return absl::OkStatus();
  }

  GateCriteria criteria_;
  absl::Duration timeout_;
};

}  // namespace

StageKind HealthGateKind() {
  return {"healthGate", {"analysis"}, [](FieldReader& fields) {
            return std::make_unique<HealthGateStage>(fields);
          }};
}

}  // namespace serin::admin
