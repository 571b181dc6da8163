#include "client/cli/commands/policy/request_text.h"

#include <algorithm>

#include "absl/strings/str_split.h"

#include "client/cli/commands/describe.h"
#include "client/cli/commands/rollouts/verdict_text.h"
#include "client/cli/input/target.h"
#include "common/model/api/time.h"

namespace serin::cli {
namespace {

using v1::ChangeRequest;

std::string EffectText(const ChangeRequest::Effect& effect) {
  return absl::StrCat(DisplayName(effect.target()), ": ", effect.summary());
}

std::vector<Row> RequestRows(const ChangeRequest& request) {
  std::vector<Row> rows{{"Request:", LastId(request.name())},
                        {"State:", RequestStateText(request)}};
  if (!request.message().empty()) rows.push_back({"", request.message()});
  rows.push_back({"Reason:", request.reason()});
  rows.push_back({"Opened:", absl::StrCat(TimeText(request.create_time()), " by ",
                                          DisplayName(request.requester()))});
  rows.push_back({"Authors:", DisplayNames(request.authors())});
  for (const ChangeRequest::Approval& approval : request.approvals()) {
    rows.push_back(
        {"Approved:",
         absl::StrCat(TimeText(approval.time()), " by ", DisplayName(approval.approver()),
                      approval.lapsed() ? " (no longer counts)" : "",
                      approval.comment().empty() ? "" : ": ", approval.comment())});
  }
  for (const std::string& warning : request.warnings()) rows.push_back({"Warning:", warning});
  if (request.has_apply_time()) rows.push_back({"Applied:", TimeText(request.apply_time())});
  if (!request.results().empty()) rows.push_back({"Result:", DisplayNames(request.results())});
  if (!request.rollout().empty())
    rows.push_back({"Goes out by:", "rollout " + LastId(request.rollout())});
  if (request.has_revert_time()) {
    rows.push_back({"Revert:", TimeText(request.revert_time())});
  } else if (request.has_revert_after() && !request.has_apply_time()) {
    rows.push_back(
        {"Revert:", DurationText(rpc::FromProto(request.revert_after())) + " after it is applied"});
  }
  return rows;
}

void SuggestNextStep(const ChangeRequest& request, Invocation& run) {
  if (request.state() == ChangeRequest::STATE_PENDING) {
    run.Note("Nothing has changed yet. A releaser who is not an author approves it with ",
             RequestCommandText("approve", request.name()), ".");
  } else if (request.state() == ChangeRequest::STATE_APPROVED && request.has_schedule_time()) {
    run.Note("Nothing changes until then. Call it off with ",
             RequestCommandText("close", request.name()), ".");
  } else if (request.state() == ChangeRequest::STATE_APPROVED) {
    run.Note("It has not been applied. Try again with ",
             RequestCommandText("apply", request.name()), ".");
  }
}

}  // namespace

std::string RequestCommandText(absl::string_view verb, const std::string& name) {
  const ResourceName parsed = ParsedOrEmpty(name);
  return absl::StrCat("`serin request ", verb, " ", parsed.app.str(), " ", parsed.request, "`");
}

std::string RequestStateText(const ChangeRequest& request) {
  std::string text = EnumWord(request.state());
  const bool is_pending = request.state() == ChangeRequest::STATE_PENDING;
  if (request.emergency()) text += ", as an EMERGENCY";
  if (request.state() == ChangeRequest::STATE_APPLIED && request.has_revert_time()) {
    text += request.message().empty() ? ", until " + TimeText(request.revert_time())
                                      : ", and cannot be reverted";
  }
  if (is_pending) {
    absl::StrAppend(
        &text, ", ",
        std::ranges::count(request.approvals(), false, &ChangeRequest::Approval::lapsed), " of ",
        request.required_approvals(), " approvals");
  }
  if (request.has_schedule_time() &&
      (is_pending || request.state() == ChangeRequest::STATE_APPROVED)) {
    absl::StrAppend(&text, ", for ", TimeText(request.schedule_time()));
  }
  return text;
}

std::string RequestSummary(const ChangeRequest& request) {
  if (request.effects().empty()) return "nothing that clients get";
  const int more = request.effects_size() - 1;
  return EffectText(request.effects(0)) + (more == 0 ? "" : absl::StrCat(", and ", more, " more"));
}

std::vector<Line> RequestLines(const ChangeRequest& request) {
  std::vector<Line> lines = Tabulate(RequestRows(request));
  for (const ChangeRequest::Effect& effect : request.effects()) {
    lines.insert(lines.end(), {{""}, {EffectText(effect)}, {"For " + effect.audience()}});
    const std::vector<Line> diff = DiffLines(effect.diff());
    lines.insert(lines.end(), diff.begin(), diff.end());
    for (const absl::string_view line : absl::StrSplit(effect.detail(), '\n', absl::SkipEmpty())) {
      lines.push_back({absl::StrCat("  ", line)});
    }
  }
  return lines;
}

void ReportRequest(const ChangeRequest& request, Invocation& run) {
  run.Report(request, RequestLines(request));
  if (!run.json()) SuggestNextStep(request, run);
}

}  // namespace serin::cli
