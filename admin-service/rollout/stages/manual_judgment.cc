#include "admin-service/rollout/stages/kinds.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

// Waits for a releaser to approve or reject.
class ManualJudgmentStage final : public Stage {
 public:
  explicit ManualJudgmentStage(FieldReader& fields)
      : instructions_(fields.Text("instructions")), not_by_starter_(fields.Flag("notByStarter")) {}

  absl::Duration default_timeout() const override { return absl::Hours(3 * 24); }

  absl::Status CheckJudge(bool is_starter, bool approves) const override {
    if (!not_by_starter_ || !is_starter || !approves) return absl::OkStatus();
    return Error(reasons::kPermissionDenied,
                 "you started this rollout, and this stage needs another releaser's approval");
  }

  absl::StatusOr<Progress> Tick(StageContext& context) const override {
    if (const v1::Rollout::Judgment* judgment = context.judgment()) {
      const std::string judge = judgment->judge().substr(judgment->judge().find('/') + 1);
      const std::string& comment = judgment->comment();
      const std::string by = absl::StrCat(" by ", judge, comment.empty() ? "" : ": ", comment);
      return judgment->approved() ? Progress::Done("approved" + by)
                                  : Progress::Failed("rejected" + by);
    }
    Progress progress = Progress::Waiting(
        absl::StrCat("waiting for approval", not_by_starter_ ? " by another than its starter" : "",
                     instructions_.empty() ? "" : ": ", instructions_),
        absl::InfiniteDuration());
    progress.awaits_judgment = true;
    return progress;
  }

 private:
  std::string instructions_;
  bool not_by_starter_;
};

}  // namespace

StageKind ManualJudgmentKind() {
  return {"manualJudgment", {"approval"}, [](FieldReader& fields) {
            return std::make_unique<ManualJudgmentStage>(fields);
          }};
}

}  // namespace serin::admin
