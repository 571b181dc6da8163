#include "absl/time/clock.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/operations/replicas.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/rollout_choice.h"
#include "client/cli/commands/rollouts/rollout_text.h"
#include "client/cli/commands/rollouts/rollout_wait.h"
#include "client/cli/input/target.h"
#include "common/base/quote.h"
#include "serin/v1/rollouts.pb.h"

namespace serin::cli {
namespace {

Row RolloutRow(const v1::Rollout& rollout) {
  return {LastId(rollout.name()),
          DisplayName(rollout.target()),
          ReleaseText(rollout.branch_release()),
          RolloutStatusText(rollout),
          TimeText(rollout.start_time()),
          DisplayName(rollout.starter()),
          Shorten(rollout.status() == v1::Rollout::STATUS_RUNNING ? ProgressText(rollout)
                                                                  : rollout.message(),
                  100)};
}

absl::Status ListRollouts(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName parent, ParseParent(run.args().Text("TARGET")));
  v1::ListRolloutsRequest request;
  request.set_parent(parent.str());
  request.set_active_only(run.args().Has("--active"));
  return run.ListAndReport(request, &v1::ListRolloutsResponse::rollouts,
                           {"NUMBER", "TARGET", "RELEASE", "STATUS", "STARTED", "BY", "DETAIL"},
                           RolloutRow);
}

absl::Status ReportRollout(const Portal& portal, const v1::Rollout& rollout, Invocation& run) {
  const bool with_events = run.args().Has("--events");
  std::vector<v1::RolloutEvent> events;
  if (with_events) {
    ASSIGN_OR_RETURN(events, FetchEvents(portal, rollout.name()));
  }
  if (run.json()) {
    std::string json = ToJson(rollout);
    if (with_events) json.insert(json.size() - 1, R"(,"events":)" + ToJsonArray(events));
    run.ReportJson(json);
    return absl::OkStatus();
  }
  std::vector<Line> lines = RolloutLines(rollout, absl::Now());
  if (with_events) lines.emplace_back();
  for (const v1::RolloutEvent& event : events) lines.push_back(EventLine(rollout, event));
  run.out().Print(lines);
  if (run.args().Has("--source")) run.out().Write("\n" + rollout.source().text());
  return absl::OkStatus();
}

absl::Status ShowRollout(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const std::string name, ChooseRollout(portal, run.args()));
  ASSIGN_OR_RETURN(auto rollout, portal.Get<v1::GetRolloutRequest, v1::Rollout>(name));
  if (!run.args().Has("--wait")) return ReportRollout(portal, rollout, run);
  if (!rollout.has_end_time()) {
    ASSIGN_OR_RETURN(rollout, FollowRollout(portal, rollout.name(), /*after=*/0, run));
  }
  RETURN_IF_ERROR(ReportRollout(portal, rollout, run));
  RETURN_IF_ERROR(run.out().Flush());
  return OutcomeOf(portal, rollout);
}

// Sends `request`, with the --message, about the chosen rollout.
template <typename Request>
absl::StatusOr<v1::Rollout> ActOnRollout(const Portal& portal, Request request,
                                         const Arguments& args) {
  ASSIGN_OR_RETURN(*request.mutable_name(), ChooseRollout(portal, args));
  request.set_comment(args.Text("--message"));
  return portal.Call<v1::Rollout>(request);
}

// Sends `request`, with the --message, about the chosen rollout. --wait then shows only new events.
template <typename Request>
absl::Status ContinueRollout(Request request, absl::string_view done, Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(*request.mutable_name(), ChooseRollout(portal, run.args()));
  request.set_comment(run.args().Text("--message"));
  std::vector<v1::RolloutEvent> earlier;
  if (run.args().Has("--wait")) {
    ASSIGN_OR_RETURN(earlier, FetchEvents(portal, request.name()));
  }
  ASSIGN_OR_RETURN(auto rollout, portal.Call<v1::Rollout>(request));
  return ReportAndWait(portal, rollout, absl::StrCat(done, " ", RolloutTitle(rollout.name()), "."),
                       std::ssize(earlier), run);
}

v1::JudgeRolloutRequest JudgmentOf(v1::JudgeRolloutRequest::Decision decision,
                                   const Arguments& args) {
  v1::JudgeRolloutRequest request;
  request.set_decision(decision);
  request.set_stage(args.Text("--stage"));
  return request;
}

absl::Status ResumeRollout(Invocation& run) {
  return ContinueRollout(v1::ResumeRolloutRequest(), "Resumed", run);
}

absl::Status ApproveRollout(Invocation& run) {
  return ContinueRollout(JudgmentOf(v1::JudgeRolloutRequest::DECISION_APPROVE, run.args()),
                         "Approved", run);
}

absl::Status RejectRollout(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const auto request = JudgmentOf(v1::JudgeRolloutRequest::DECISION_REJECT, run.args());
  ASSIGN_OR_RETURN(const v1::Rollout rollout, ActOnRollout(portal, request, run.args()));
  run.Report(rollout, "Rejected " + RolloutTitle(rollout.name()) + ".");
  run.Advise("See what follows with ", RolloutCommandText("show", rollout.name(), "--wait"), ".");
  return absl::OkStatus();
}

absl::Status PauseRollout(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const v1::Rollout rollout,
                   ActOnRollout(portal, v1::PauseRolloutRequest(), run.args()));
  run.Report(rollout, "Paused " + RolloutTitle(rollout.name()) + ".");
  for (const std::string& action : ActionsNeeded(rollout)) run.Note(action);
  return absl::OkStatus();
}

absl::Status AbortRollout(Invocation& run) {
  constexpr absl::Duration kUndoWait = absl::Seconds(10);
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(v1::Rollout rollout,
                   ActOnRollout(portal, v1::AbortRolloutRequest(), run.args()));
  for (const absl::Time deadline = absl::Now() + kUndoWait;
       !rollout.has_end_time() && absl::Now() < deadline;) {
    absl::SleepFor(absl::Milliseconds(100));
    // The abort is stored, so after a failed poll only its progress is unknown.
    rollout = portal.Get<v1::GetRolloutRequest, v1::Rollout>(rollout.name()).value_or(rollout);
  }
  if (rollout.has_end_time()) {
    run.Report(rollout, absl::StrCat("Rolled back ", RolloutTitle(rollout.name()), ", on ",
                                     RolledOutText(rollout), "."));
    ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(rollout.name()));
    WarnOfLaggingReplicas(portal, name.env, /*revision=*/0, /*stalled_are_named=*/false, run);
    return absl::OkStatus();
  }
  if (run.json()) run.ReportJson(ToJson(rollout));
  for (const std::string& action : ActionsNeeded(rollout)) run.Note(action);
  return absl::DeadlineExceededError(
      absl::StrCat(RolloutTitle(rollout.name()),
                   " is aborted, but has not finished rolling back; follow it with ",
                   RolloutCommandText("show", rollout.name(), "--wait")));
}

absl::Status RetryRollout(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  v1::RetryRolloutRequest request;
  ASSIGN_OR_RETURN(*request.mutable_name(), ChooseRollout(portal, run.args()));
  ASSIGN_OR_RETURN(const auto rollout, portal.Call<v1::Rollout>(request));
  return ReportStartAndWait(portal, rollout, run);
}

}  // namespace

Command RolloutCommand() {
  const Parameter stage = Option("--stage", "ID", "The stage, if several await approval");
  return {
      .name = "rollout",
      .summary = "Roll a change out step by step, and roll it back automatically if it does harm",
      .details =
          "A rollout is named by its environment and number, as in `shop/prod 7`. Without a\n"
          "number, a command takes the active rollout within TARGET, or else the latest, and\n"
          "fails if several are active. APP/ENV here means the whole environment.\n\n"
          "--wait outlasts a portal outage of five minutes. Neither an outage nor Ctrl-C stops\n"
          "the rollout.",
      .subcommands = {
          StartRolloutCommand(),
          {.name = "list",
           .summary = "List rollouts, newest first",
           .examples = {"serin rollout list shop --active", "serin rollout list shop/prod@gray"},
           .parameters = {Positional("TARGET", "APP[/ENV[/CLUSTER[/NAMESPACE]][@BRANCH]]"),
                          Flag("--active", "Leave out those that have ended")},
           .run = ListRollouts},
          {.name = "show",
           .summary = "Show a rollout's stages, and the numbers behind each verdict",
           .examples = {"serin rollout show shop/prod --wait",
                        "serin rollout show shop/prod 7 --events"},
           .parameters =
               WithRolloutChoice({Flag("--events", "Show its events too"),
                                  Flag("--source", "Show its pipeline too"), WaitForRolloutFlag()}),
           .run = ShowRollout},
          {.name = "pause",
           .summary = "Pause a rollout",
           .details = "Clients keep what they have. Their health is not checked during the pause.",
           .examples = {"serin rollout pause shop/prod -m \"looking at latency\""},
           .parameters = WithRolloutChoice({MessageOption()}),
           .run = PauseRollout},
          {.name = "resume",
           .summary = "Resume a paused rollout",
           .examples = {"serin rollout resume shop/prod --wait"},
           .parameters = WithRolloutChoice({MessageOption(), WaitForRolloutFlag()}),
           .run = ResumeRollout},
          {.name = "approve",
           .summary = "Approve a stage that waits for a person's decision",
           .examples = {"serin rollout approve shop/prod 7 -m \"dashboards look fine\""},
           .parameters = WithRolloutChoice({stage, MessageOption(), WaitForRolloutFlag()}),
           .run = ApproveRollout},
          {.name = "reject",
           .summary = "Fail a stage that waits for a person's decision",
           .examples = {"serin rollout reject shop/prod 7 -m \"not during the sale\""},
           .parameters = WithRolloutChoice({stage, MessageOption()}),
           .run = RejectRollout},
          {.name = "abort",
           .summary = "Roll a rollout back now, without asking",
           .details =
               "Waits up to 10 seconds for the rollback, and fails if it has not finished by\n"
               "then.",
           .examples = {"serin rollout abort shop/prod"},
           .parameters = WithRolloutChoice({MessageOption()}),
           .run = AbortRollout},
          Guarded({.name = "retry",
                   .summary = "Run a rolled-back rollout again, on the branch's current release",
                   .examples = {"serin rollout retry shop/prod --wait"},
                   .parameters = WithRolloutChoice({WaitForRolloutFlag()}),
                   .run = RetryRollout}),
      }};
}

}  // namespace serin::cli
