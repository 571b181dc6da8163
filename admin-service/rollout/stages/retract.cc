#include <string>

#include "admin-service/rollout/stages/canary_stage.h"
#include "admin-service/rollout/stages/kinds.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// Retracts a canary. Its undo sees that through: a failure is no reason to bring a canary back.
class RetractStage final : public CanaryStage {
 public:
  explicit RetractStage(FieldReader& fields) : CanaryStage(fields) {}

 private:
  absl::StatusOr<workloads::Warnings> Begin(StageContext& context, Record& record) const override {
    if (!record.desired.spec.has_canary()) return workloads::Warnings{"there is no canary"};
    RETURN_IF_ERROR(workloads::Retract(context.write(), record));
    return workloads::Warnings();
  }

  bool IsStillWanted(const workloads::DesiredState& /*desired*/,
                     const Memory& /*memory*/) const override {
    return true;
  }

  std::string Outcome(const workloads::DesiredState& desired) const override {
    return desired.StableName() + " has all the traffic";
  }
};

}  // namespace

StageKind RetractKind() {
  return {
      "retract", {}, [](FieldReader& fields) { return std::make_unique<RetractStage>(fields); }};
}

}  // namespace serin::admin
