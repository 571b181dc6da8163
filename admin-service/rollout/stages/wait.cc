#include "admin-service/rollout/stages/kinds.h"

namespace serin::admin {
namespace {

// Lets time pass.
class WaitStage final : public Stage {
 public:
  explicit WaitStage(FieldReader& fields) : time_(fields.Time("waitTime", absl::ZeroDuration())) {
    fields.Require("waitTime");
  }

  absl::StatusOr<Progress> Tick(StageContext& context) const override {
    const absl::Duration left = time_ - context.elapsed();
    if (left <= absl::ZeroDuration()) {
      return Progress::Done("waited " + absl::FormatDuration(time_));
    }
    return Progress::Waiting("waiting " + absl::FormatDuration(time_), left);
  }

 private:
  absl::Duration time_;
};

}  // namespace

StageKind WaitKind() {
  return {
      "wait", {"sleep"}, [](FieldReader& fields) { return std::make_unique<WaitStage>(fields); }};
}

}  // namespace serin::admin
