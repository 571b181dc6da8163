#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"

#include "admin-service/rollout/pipelines/run_branch.h"
#include "admin-service/rollout/stages/client_watch.h"
#include "admin-service/rollout/stages/kinds.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/resolution/rules.h"

namespace serin::admin {
namespace {

// Puts more clients on the branch. Its undo takes every client off, whichever rule put them there.
class GrayReleaseStage final : public Stage {
 public:
  explicit GrayReleaseStage(FieldReader& fields) : force_(fields.Flag("force")) {
    v1::Rule& rule = *rules_.Add();
    rule.set_percent(fields.Number("percent", 0, 0.01, 100));
    rule.set_app(fields.Text("app"));
    for (const std::string& id : fields.Texts("clientIds")) rule.add_client_ids(id);
    for (const std::string& label : fields.Texts("labels")) rule.add_labels(label);
    for (const std::string& ip : fields.Texts("ips")) rule.add_ips(ip);
    if (!fields.Has("percent") && !fields.HasAny("clientIds") && !fields.HasAny("labels") &&
        !fields.HasAny("ips")) {
      fields.Refuse("it needs a percent, or clientIds, labels or ips");
    }
    fields.Check(Rules::Compile(rules_, /*salt=*/"").status());
  }

  BranchUse branch_use() const override { return BranchUse::kChangesIt; }
  std::optional<v1::Rule> client_rule() const override { return rules_[0]; }
  bool is_forced() const override { return force_; }

  absl::Status CheckStart(Read& read, const PipelineRun& run) const override {
    return BranchToStartOn(read, run).status();
  }

  absl::StatusOr<Progress> Tick(StageContext& context) const override {
    ASSIGN_OR_RETURN(const Reach reach, Widen(context, rules_[0]));
    std::string message = "released to " + Picked();
    if (rules_[0].percent() == 0) return Progress::Done(message);
    absl::StrAppend(&message, ": ", reach.picked, " of ", reach.live, " live");
    if (reach.processes > reach.picked) {
      absl::StrAppend(&message, ", which is ", reach.processes,
                      " processes, since some share an id");
    }
    return Progress::Done(message);
  }

  bool can_undo() const override { return true; }
  absl::StatusOr<Progress> Undo(StageContext& context) const override {
    return TakeClientsOff(context);
  }

 private:
  std::string Picked() const {
    const v1::Rule& rule = rules_[0];
    std::vector<std::string> parts;
    if (rule.percent() > 0) parts.push_back(absl::StrCat(rule.percent(), "% of clients"));
    const auto add = [&parts](absl::string_view what, const auto& terms) {
      if (terms.empty()) return;
      parts.push_back(absl::StrCat(what, " ", QuoteSome({terms.begin(), terms.end()})));
    };
    add("client", rule.client_ids());
    add("label", rule.labels());
    add("address", rule.ips());
    return absl::StrJoin(parts, ", ");
  }

  google::protobuf::RepeatedPtrField<v1::Rule> rules_;
  bool force_;
};

}  // namespace

StageKind GrayReleaseKind() {
  return {"grayRelease", {"gray"}, [](FieldReader& fields) {
            return std::make_unique<GrayReleaseStage>(fields);
          }};
}

}  // namespace serin::admin
