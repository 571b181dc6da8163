#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/time/clock.h"

#include "admin-service/core/conventions.h"
#include "admin-service/fleet/session_store.h"
#include "admin-service/gates/gate_store.h"
#include "admin-service/gates/judge.h"
#include "admin-service/gates/probe.h"
#include "admin-service/gates/survey.h"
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

using internal::v1::GateWatch;

constexpr absl::Duration kLookInterval = absl::Milliseconds(200);
constexpr absl::Duration kLongestUsualInterval = absl::Seconds(15);

// Watches the clients on the branch and the pods of a canary, and asks the stored gates, for the
// bake time.
class HealthGateStage final : public Stage {
 public:
  explicit HealthGateStage(FieldReader& fields)
      : timeout_(fields.Time("timeout", absl::InfiniteDuration())) {
    terms_.bake = fields.Time("bake", terms_.bake);
    terms_.hold_timeout = fields.Time("holdTimeout", terms_.hold_timeout);
    terms_.max_rejections = fields.Count("maxRejections", terms_.max_rejections);
    terms_.loss_margin = fields.Number("lossMargin", terms_.loss_margin, 0, 100);
    terms_.liveness_only = fields.Flag("livenessOnly");
    for (const std::string& gate : fields.Texts("gates")) {
      const absl::StatusOr<Id> id = Id::Parse(IdKind::kGate, gate);
      if (id.ok()) terms_.gates.insert(id->key());
      if (!id.ok()) fields.Refuse(id.status().message());
    }
    if (terms_.gates.size() > limits::kGatesPerStage) {
      fields.Refuse(absl::StrCat("a stage can have ", limits::kGatesPerStage, " gates at most"));
    }
    if (terms_.hold_timeout < absl::Seconds(1)) fields.Refuse("holdTimeout must be 1s or more");
  }

  std::set<std::string> gates() const override { return terms_.gates; }

  absl::Status CheckReferences(Read& read, const ResourceName& user) const override {
    for (const std::string& id : terms_.gates) {
      ASSIGN_OR_RETURN(const v1::Gate gate, FindGate(read.tx(), {.app = user.app, .gate = Id(id)}));
      RETURN_IF_ERROR(RequestTo(read.tx(), gate.endpoint(), user).status());
    }
    return absl::OkStatus();
  }

  absl::Status CheckStart(Read& read, const Run& run) const override {
    // Not on saving, when either may be a parameter.
    if (timeout_ <= terms_.bake) {
      return Error(reasons::kInvalidPipeline, "a healthGate's timeout of ",
                   absl::FormatDuration(timeout_), " leaves no time for its bake of ",
                   absl::FormatDuration(terms_.bake), "; did you mean holdTimeout?");
    }
    if (run.target.branch.empty()) return CheckStartWithoutBranch(read, run);
    ASSIGN_OR_RETURN(const Namespace branch, BranchToStartOn(read, run));
    if (!terms_.gates.empty() || terms_.liveness_only) return absl::OkStatus();
    ASSIGN_OR_RETURN(auto observations, Survey(read.tx(), branch, absl::InfiniteFuture()));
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

  absl::StatusOr<Progress> Step(StepContext& context) const override {
    GateWatch watch;
    if (!watch.ParseFromString(context.memory())) return absl::DataLossError("damaged state");
    const GateWatch before = watch;
    ASSIGN_OR_RETURN(const Judgment judgment, context.run().target.branch.empty()
                                                  ? WatchWithoutBranch(context, watch)
                                                  : WatchBranch(context, watch));
    context.memory() = watch.SerializeAsString();

    const auto& [verdict, news, rest] = judgment;
    Progress progress = Progress::Waiting(news + verdict.message(), rest);
    if (verdict.outcome() == v1::Verdict::OUTCOME_PASSED) progress.kind = Progress::Kind::kDone;
    if (verdict.outcome() == v1::Verdict::OUTCOME_FAILED) progress.kind = Progress::Kind::kFailed;
    progress.verdict = verdict;
    progress.is_news = !news.empty() || verdict.outcome() != before.last_outcome() ||
                       watch.last_doubt() != before.last_doubt();
    return progress;
  }

 private:
  struct Judgment {
    v1::Verdict verdict;
    // What else has happened, to go before the verdict's message.
    std::string news;
    // Until the next look.
    absl::Duration rest = kLookInterval;
  };

  absl::Status CheckStartWithoutBranch(Read& read, const Run& run) const {
    if (!terms_.gates.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto workload_ids, workloads::ListWorkloadIds(read.tx(), run.target));
    if (!workload_ids.empty() && terms_.liveness_only) return absl::OkStatus();
    return Error(reasons::kGateNeeded, run.target.target(),
                 " is not a branch, so a healthGate has no clients to watch; give it gates",
                 workload_ids.empty() ? "" : ", or say that the pods' staying ready will do");
  }

  static absl::StatusOr<std::optional<PodLook>> PodsOf(StepContext& context) {
    return workloads::LookAtPods(context.read().tx(), context.run().name, context.now());
  }

  absl::StatusOr<Judgment> WatchWithoutBranch(StepContext& context, GateWatch& watch) const {
    Look look{.elapsed = context.elapsed(), .period = kLookInterval, .has_branch = false};
    ASSIGN_OR_RETURN(look.pods, PodsOf(context));
    for (const std::string& gate : terms_.gates) RETURN_IF_ERROR(Probe(context, gate, look, watch));
    return Judgment{Judge(terms_, look, watch)};
  }

  absl::StatusOr<Judgment> WatchBranch(StepContext& context, GateWatch& watch) const {
    const absl::Time began = absl::Now();
    db::Transaction& tx = context.read().tx();
    ASSIGN_OR_RETURN(const Namespace branch, FindRunBranch(context));
    std::string news = RestartIfParentMoved(context, branch, watch);

    const absl::Time since = absl::FromUnixMicros(watch.since_micros());
    // Before the clients, so that they are at least as fresh as this says.
    ASSIGN_OR_RETURN(const std::optional<absl::Time> heard,
                     OldestReplicaReport(tx, branch.environment_id));
    ASSIGN_OR_RETURN(const std::vector<Observation> observations, Survey(tx, branch, since));
    Look look{context.elapsed(), CohortsOf(observations, since, context.now())};
    ASSIGN_OR_RETURN(look.pods, PodsOf(context));
    if (heard) look.replica_silence = context.now() - *heard;
    // A look at a very large fleet must leave the database time for other work.
    const absl::Duration cost = absl::Now() - began;
    const absl::Duration rest = std::max(kLookInterval, 2 * cost);
    look.period = cost + rest;
    for (const std::string& gate : terms_.gates) {
      if (look.cohorts.served > 0) RETURN_IF_ERROR(Probe(context, gate, look, watch));
    }

    const v1::Verdict verdict = Judge(terms_, look, watch);
    // The step's first client may come late.
    if (verdict.outcome() == v1::Verdict::OUTCOME_INCONCLUSIVE) {
      ASSIGN_OR_RETURN(const std::string pinned,
                       PinIfNonePicked(context, branch, observations, since));
      if (!pinned.empty()) absl::StrAppend(&news, pinned, "; ");
    }
    return Judgment{verdict, news, rest};
  }

  // What clients on the branch run has changed, so what was seen so far was about something else.
  static std::string RestartIfParentMoved(StepContext& context, const Namespace& branch,
                                          GateWatch& watch) {
    const int64_t release = branch.root().current_release;
    const bool is_first_look = watch.since_micros() == 0;
    if (!is_first_look && watch.parent_release() == release) return "";
    watch.set_parent_release(release);
    if (is_first_look) {
      watch.set_since_micros(absl::ToUnixMicros(context.unjudged_since()));
      return "";
    }
    RestartBake(watch);
    return absl::StrCat("the parent is at release ", release, " now, so the bake starts again; ");
  }

  absl::Duration IntervalFor(const v1::Gate& gate, const GateWatch::Probe& probe) const {
    const absl::Duration usual =
        std::clamp(terms_.bake / 10, absl::Seconds(1), kLongestUsualInterval);
    if (!gate.has_interval()) return usual;
    const absl::Duration own = rpc::FromProto(gate.interval());
    // Or one bad moment would hold the step for a whole interval, which may be past its timeout.
    const bool holds = probe.reading().outcome() == v1::Verdict::OUTCOME_INCONCLUSIVE;
    return holds ? std::min(own, usual) : own;
  }

  // Asks the stored gate when it is due, and takes its answer when that has come.
  absl::Status Probe(StepContext& context, const std::string& id, const Look& look,
                     GateWatch& watch) const {
    db::Transaction& tx = context.read().tx();
    const Run& run = context.run();
    GateWatch::Probe& probe = (*watch.mutable_probes())[id];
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
      const bool due = !probe.has_reading() || probe.asked_ms() < watch.baked_at_ms() ||
                       absl::Milliseconds(now_ms - probe.asked_ms()) >= IntervalFor(*gate, probe);
      if (!due) return absl::OkStatus();
      probe.set_asking_ms(now_ms);
    }
    const PodLook pods = look.pods.value_or(PodLook());
    request = QuestionFor(*gate,
                          {run.name.str(), run.target, look.cohorts.on_addresses,
                           look.cohorts.off_addresses, pods.canary, pods.stable},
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

  GateTerms terms_;
  absl::Duration timeout_;
};

}  // namespace

StageKind HealthGateKind() {
  return {"healthGate", {"analysis"}, [](FieldReader& fields) {
            return std::make_unique<HealthGateStage>(fields);
          }};
}

}  // namespace serin::admin
