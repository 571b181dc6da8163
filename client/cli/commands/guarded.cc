#include "client/cli/commands/guarded.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/policy/request_text.h"
#include "client/cli/framework/invocation.h"
#include "common/base/error.h"
#include "common/model/api/action.h"

namespace serin::cli {
namespace {

bool Given(const Arguments& args, const std::string& option) {
  return args.values.contains(option) && args.Has(option);
}

absl::StatusOr<v1::CreateChangeRequestRequest> TermsOf(const Arguments& args) {
  v1::CreateChangeRequestRequest terms;
  if (Given(args, "--message")) terms.set_reason(args.Text("--message"));
  if (args.Has("--reason")) terms.set_reason(args.Text("--reason"));
  terms.set_emergency(args.Has("--emergency"));
  if (args.Has("--at")) {
    ASSIGN_OR_RETURN(*terms.mutable_schedule_time(), TimestampOf(args, "--at", Tense::kFuture));
  }
  if (Given(args, "--revert-after")) {
    ASSIGN_OR_RETURN(*terms.mutable_revert_after(), DurationOf(args, "--revert-after"));
  }
  return terms;
}

class ApprovalInterceptor {
 public:
  ApprovalInterceptor(v1::CreateChangeRequestRequest terms, Invocation& run)
      : terms_(std::move(terms)), run_(run) {}

  absl::Status Send(const Portal& portal, const rpc::Message& request, rpc::Message& response) {
    std::optional<v1::Action> action = rpc::AsAction(request);
    if (!action) return portal.CallInto(request, response);
    if (rpc::IsDryRun(request)) return SendDryRun(portal, request, response);
    if (!HasTerms()) return SendDirectly(portal, request, response);
    terms_.set_parent("apps/*");
    *terms_.mutable_action() = *std::move(action);
    ASSIGN_OR_RETURN(v1::ChangeRequest opened, portal.Call<v1::ChangeRequest>(terms_));
    if (!opened.reply().UnpackTo(&response)) {
      put_off_ = std::move(opened);
      return absl::CancelledError("put off");
    }
    if (opened.has_revert_time()) {
      run_.Note("It will be reverted at ", TimeText(opened.revert_time()), "; see ",
                RequestCommandText("show", opened.name()), ".");
    }
    return absl::OkStatus();
  }

  const std::optional<v1::ChangeRequest>& put_off() const { return put_off_; }

 private:
  absl::Status SendDryRun(const Portal& portal, const rpc::Message& request,
                          rpc::Message& response) const {
    if (!terms_.emergency()) return portal.CallInto(request, response);
    const std::unique_ptr<rpc::Message> sent(request.New());
    sent->CopyFrom(request);
    rpc::MutableChangeOptions(*sent).set_if_blocked(v1::ChangeOptions::IF_BLOCKED_EMERGENCY);
    return portal.CallInto(*sent, response);
  }

  absl::Status SendDirectly(const Portal& portal, const rpc::Message& request,
                            rpc::Message& response) {
    const std::unique_ptr<rpc::Message> sent(request.New());
    sent->CopyFrom(request);
    v1::ChangeOptions& options = rpc::MutableChangeOptions(*sent);
    options.set_reason(terms_.reason());
    options.set_if_blocked(v1::ChangeOptions::IF_BLOCKED_OPEN_REQUEST);
    absl::Status status = portal.CallInto(*sent, response);
    if (HasReason(status, reasons::kRequestOpened)) {
      ASSIGN_OR_RETURN(
          put_off_, portal.Get<v1::GetChangeRequestRequest, v1::ChangeRequest>(ResourceIn(status)));
    }
    return status;
  }

  bool HasTerms() const {
    return terms_.emergency() || terms_.has_schedule_time() || terms_.has_revert_after();
  }

  v1::CreateChangeRequestRequest terms_;
  Invocation& run_;
  std::optional<v1::ChangeRequest> put_off_;
};

}  // namespace

Command Guarded(Command command, Revertible revertible) {
  command.parameters.insert(
      command.parameters.end(),
      {Option("--reason", "TEXT", "Why, for approvers and the audit trail"),
       Option("--at", "TIME",
              "Schedule the change for this time: 2027-01-05T02:00Z, or 2h from now"),
       Flag("--emergency", "Skip approvals and freezes; needs the responder role")});
  if (revertible == Revertible::kYes) {
    command.parameters.push_back(
        Option("--revert-after", "DURATION", "Undo the change automatically after this long"));
  }
  command.conflicts.emplace_back("--at", "--emergency");
  if (std::ranges::count(command.parameters, "--wait", &Parameter::name) > 0) {
    command.conflicts.emplace_back("--at", "--wait");
  }
  command.run = [change = std::move(command.run)](Invocation& run) -> absl::Status {
    ASSIGN_OR_RETURN(v1::CreateChangeRequestRequest terms, TermsOf(run.args()));
    ApprovalInterceptor approvals(std::move(terms), run);
    run.set_interceptor(std::bind_front(&ApprovalInterceptor::Send, &approvals));
    absl::Status status = change(run);
    run.set_interceptor(nullptr);
    const std::optional<v1::ChangeRequest>& request = approvals.put_off();
    if (!request) return status;
    ReportRequest(*request, run);
    if (request->state() == v1::ChangeRequest::STATE_PENDING) run.set_exit_status(kExitUnapproved);
    return absl::OkStatus();
  };
  return command;
}

}  // namespace serin::cli
