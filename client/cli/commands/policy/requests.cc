#include "absl/time/clock.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/outage.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/policy/request_text.h"
#include "client/cli/commands/rollouts/rollout_text.h"
#include "client/cli/commands/rollouts/rollout_wait.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"

namespace serin::cli {
namespace {

absl::StatusOr<std::string> RequestNameOf(const Arguments& args) {
  ASSIGN_OR_RETURN(const Id app, Id::Parse(IdKind::kApp, args.Text("APP")));
  return ResourceName{.app = app, .request = args.Number("NUMBER")}.str();
}

absl::Status ListRequests(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const Scope scope, ScopeOf(args, "SCOPE"));
  v1::ListChangeRequestsRequest request;
  request.set_scope(scope.str());
  request.set_show_closed(args.Has("--all"));
  return run.ListAndReport(
      request, &v1::ListChangeRequestsResponse::change_requests,
      {"NUMBER", "CHANGE", "STATE", "BY", "REASON"},
      [](const v1::ChangeRequest& one) -> Row {
        return {LastId(one.name()), RequestSummary(one), RequestStateText(one),
                DisplayName(one.requester()), one.reason()};
      },
      LimitOf(args));
}

bool IsOpen(const v1::ChangeRequest& request) {
  return request.state() == v1::ChangeRequest::STATE_PENDING ||
         request.state() == v1::ChangeRequest::STATE_APPROVED;
}

absl::Status CheckWasApplied(const v1::ChangeRequest& request) {
  if (request.has_apply_time()) return absl::OkStatus();
  return absl::AbortedError(absl::StrCat("request ", LastId(request.name()), " is ",
                                         RequestStateText(request),
                                         ", and was not applied: ", request.message()));
}

absl::Status ShowRequest(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, RequestNameOf(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const bool wait = run.args().Has("--wait");
  ASSIGN_OR_RETURN(auto request, portal.Get<v1::GetChangeRequestRequest, v1::ChangeRequest>(name));
  if (wait && IsOpen(request)) run.Note("Waiting: it is ", RequestStateText(request), ".");
  OutageTolerance outage(run.err());
  while (wait && IsOpen(request)) {
    absl::SleepFor(absl::Seconds(1));
    const auto now = portal.Get<v1::GetChangeRequestRequest, v1::ChangeRequest>(name);
    if (now.ok()) {
      outage.RecordSuccess();
      request = *now;
    } else {
      RETURN_IF_ERROR(outage.RecordFailure(now.status()));
    }
  }
  ReportRequest(request, run);
  if (!wait) return absl::OkStatus();
  if (request.rollout().empty()) return CheckWasApplied(request);
  ASSIGN_OR_RETURN(const v1::Rollout ended,
                   FollowRollout(portal, request.rollout(), /*after=*/0, run));
  return OutcomeOf(portal, ended);
}

template <typename Request>
absl::StatusOr<v1::ChangeRequest> ActOnRequest(const Portal& portal, Invocation& run) {
  Request request;
  ASSIGN_OR_RETURN(*request.mutable_name(), RequestNameOf(run.args()));
  if constexpr (requires { request.comment(); }) request.set_comment(run.args().Text("--message"));
  ASSIGN_OR_RETURN(auto acted_on, portal.Call<v1::ChangeRequest>(request));
  run.Report(acted_on,
             absl::StrCat("Request ", LastId(acted_on.name()), " (", RequestSummary(acted_on),
                          ") is ", RequestStateText(acted_on), "."));
  if (!acted_on.rollout().empty()) {
    run.Advise("It goes out by a rollout. Follow that with ",
               RolloutCommandText("show", acted_on.rollout(), "--wait"), ".");
  }
  return acted_on;
}

absl::Status ApproveRequest(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  if (run.ShouldConfirm() && !run.json()) {
    ASSIGN_OR_RETURN(const std::string name, RequestNameOf(run.args()));
    ASSIGN_OR_RETURN(const auto request,
                     portal.Get<v1::GetChangeRequestRequest, v1::ChangeRequest>(name));
    run.err().Print(RequestLines(request));
    if (IsOpen(request)) RETURN_IF_ERROR(Invocation::Confirm("Approve this?"));
  }
  ASSIGN_OR_RETURN(const auto approved, ActOnRequest<v1::ApproveChangeRequestRequest>(portal, run));
  if (approved.message().empty()) return absl::OkStatus();
  if (!IsOpen(approved)) return CheckWasApplied(approved);
  run.Warn("it could not be applied: ", approved.message(), "; try again with ",
           RequestCommandText("apply", approved.name()));
  return absl::OkStatus();
}

absl::Status ApplyRequest(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto applied, ActOnRequest<v1::ApplyChangeRequestRequest>(portal, run));
  return CheckWasApplied(applied);
}

absl::Status CloseRequest(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto closed, ActOnRequest<v1::CloseChangeRequestRequest>(portal, run));
  if (closed.has_apply_time()) run.Note("It will not be reverted.");
  return absl::OkStatus();
}

}  // namespace

Command RequestCommand() {
  const Parameter app = Positional("APP", "The app's name");
  const Parameter number =
      Typed(Parameter::Type::kNumber, Positional("NUMBER", "The request's number"));
  const Parameter comment = WithShortName("-m", TextOption("--message", "A comment"));
  return {
      .name = "request",
      .summary = "Review change requests: changes that wait for approval or a scheduled time",
      .details =
          "Commands such as `serin publish` and `serin deploy` open a request when the\n"
          "environment requires approval, or when given --at. They then print the request and\n"
          "end, even with --wait.",
      .subcommands = {
          {.name = "list",
           .summary = "List the requests that are open or await a revert, newest first",
           .examples = {"serin request list", "serin request list shop/prod --all --limit 20"},
           .parameters = {Optional(Positional(
                              "SCOPE", "APP[/ENV[/CLUSTER[/NAMESPACE]]]; any part may be *")),
                          Flag("--all", "Include those that have ended"),
                          LimitOption("List only the newest N")},
           .run = ListRequests},
          {.name = "show",
           .summary = "Show a request, with its diff and the clients that it affects",
           .examples = {"serin request show shop 7"},
           .parameters = {app, number,
                          Flag("--wait",
                               "Wait until it ends, and fail unless it is applied and rolled out")},
           .run = ShowRequest},
          {.name = "approve",
           .summary = "Approve a request; the last approval applies it",
           .details = "On a terminal, shows the request and asks first.",
           .examples = {"serin request approve shop 7"},
           .parameters = {app, number, comment, YesFlag()},
           .run = ApproveRequest},
          {.name = "apply",
           .summary = "Apply an approved request that was held up, for example by a freeze",
           .examples = {"serin request apply shop 7"},
           .parameters = {app, number},
           .run = ApplyRequest},
          {.name = "close",
           .summary = "Withdraw your request, reject someone else's, or cancel a scheduled revert",
           .examples = {"serin request close shop 7 -m \"not before the sale\""},
           .parameters = {app, number, comment},
           .run = CloseRequest},
      }};
}

}  // namespace serin::cli
