#include "admin-service/rollout/stages/canary_stage.h"
#include "admin-service/rollout/stages/kinds.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// Changes a canary's share of the traffic. Its undo gives it the share that it had.
class CanaryWeightStage final : public CanaryStage {
 public:
  explicit CanaryWeightStage(FieldReader& fields) : CanaryStage(fields) {
    fields.Require("weight");
    request_.set_weight(fields.Count("weight", 0));
    if (fields.Has("header")) request_.set_header(fields.Text("header"));
    fields.Check(workloads::CheckWeight(request_.weight()));
    fields.Check(workloads::ParseHeaderMatch(request_.header()).status());
  }

 private:
  absl::StatusOr<workloads::Warnings> Begin(StageContext& context, Record& record) const override {
    RETURN_IF_ERROR(workloads::SetWeight(context.write(), request_, record));
    return workloads::Warnings();
  }

  absl::StatusOr<bool> BeginUndo(StageContext& context, const Memory& memory,
                                 Record& record) const override {
    // The rollout's own canary is going anyway, so its traffic need not leave in steps.
    if (!IsStillWanted(record.desired, memory) ||
        record.desired.spec.canary().rollout() == context.run().name.str()) {
      return CanaryStage::BeginUndo(context, memory, record);
    }
    v1::SetCanaryWeightRequest before;
    before.set_weight(memory.weight());
    before.set_header(memory.header());
    RETURN_IF_ERROR(workloads::SetWeight(context.write(), before, record));
    return true;
  }

  v1::SetCanaryWeightRequest request_;
};

}  // namespace

StageKind CanaryWeightKind() {
  return {"canaryWeight", {}, [](FieldReader& fields) {
            return std::make_unique<CanaryWeightStage>(fields);
          }};
}

}  // namespace serin::admin
