#include <optional>
#include <string>

#include "admin-service/config/branches/promote.h"
#include "admin-service/rollout/pipelines/run_branch.h"
#include "admin-service/rollout/stages/canary_stage.h"
#include "admin-service/rollout/stages/kinds.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// Ratifies a canary. Its undo retracts it or, once it is stable, brings back the version before.
class RatifyStage final : public CanaryStage {
 public:
  RatifyStage(FieldReader& fields, const Publisher& publisher)
      : CanaryStage(fields), publisher_(publisher) {
    request_.set_message(fields.Text("message"));
    request_.set_force(fields.Flag("force"));
  }

  std::optional<v1::Rule> client_rule() const override { return RuleForEveryone(); }
  bool is_forced() const override { return request_.force(); }

  absl::Status CheckStart(Read& read, const PipelineRun& run) const override {
    RETURN_IF_ERROR(CanaryStage::CheckStart(read, run));
    if (run.target.branch.empty() || request_.force()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Namespace branch, BranchToStartOn(read, run));
    return CheckPromoteConflicts(read.tx(), branch);
  }

  absl::Status CheckAhead(StageContext& context) const override {
    if (context.run().target.branch.empty() || request_.force()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Namespace branch, FindRunBranch(context));
    return branch.ended ? absl::OkStatus() : CheckPromoteConflicts(context.read().tx(), branch);
  }

 private:
  absl::StatusOr<workloads::Warnings> Begin(StageContext& context, Record& record) const override {
    RETURN_IF_ERROR(workloads::Ratify(context.write(), request_, record));
    return workloads::Warnings();
  }

  bool IsStillWanted(const workloads::DesiredState& desired, const Memory& memory) const override {
    return desired.state() == v1::Workload::STATE_RATIFYING ||
           desired.stable().uid() == memory.uid();
  }

  std::string Outcome(const workloads::DesiredState& desired) const override {
    return desired.StableName() + " is the stable version";
  }

  absl::StatusOr<bool> BeginUndo(StageContext& context, const Memory& memory,
                                 Record& record) const override {
    if (record.desired.stable().uid() != memory.uid()) {
      return CanaryStage::BeginUndo(context, memory, record);
    }
    RETURN_IF_ERROR(workloads::Undo(context.write(), publisher_, /*force=*/true, record).status());
    return true;
  }

  const Publisher& publisher_;
  v1::RatifyCanaryRequest request_;
};

}  // namespace

StageKind RatifyKind(const Publisher& publisher) {
  return {"ratify", {}, [&publisher](FieldReader& fields) {
            return std::make_unique<RatifyStage>(fields, publisher);
          }};
}

}  // namespace serin::admin
