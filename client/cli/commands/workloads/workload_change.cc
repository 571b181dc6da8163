#include "client/cli/commands/workloads/workload_change.h"

#include <algorithm>
#include <optional>

#include "absl/time/clock.h"

#include "client/cli/commands/outage.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/verdict_text.h"
#include "client/cli/commands/workloads/workload_text.h"
#include "client/cli/output/interrupt_notice.h"
#include "client/cli/output/printable.h"
#include "common/base/error.h"
#include "common/model/api/time.h"

namespace serin::cli {
namespace {

constexpr absl::Duration kDefaultSettleTimeout = absl::Minutes(15);
constexpr absl::Duration kShortestWorkloadPause = absl::Milliseconds(50);
constexpr absl::Duration kLongestWorkloadPause = absl::Seconds(1);

absl::Status NotSettled(const v1::Workload& workload, const std::string& why) {
  const bool can_retract =
      workload.has_canary() && workload.state() != v1::Workload::STATE_RETRACTING;
  return absl::AbortedError(absl::StrCat(
      PrintableLine(why), "\nThe change stays stored, and Serin keeps trying. Follow it with ",
      WorkloadCommandText("canary status", workload.name()),
      can_retract
          ? ", or take it back with " + WorkloadCommandText("canary retract", workload.name())
          : "",
      "."));
}

// The result of the wait, or nothing if it should go on.
std::optional<absl::Status> EndOfWait(const v1::Workload& asked, const v1::Workload& now,
                                      bool is_late, absl::Duration timeout) {
  if (now.generation() != asked.generation()) {
    return absl::AbortedError("another change has taken this one's place; see " +
                              WorkloadCommandText("canary status", asked.name()));
  }
  if (now.settled()) return absl::OkStatus();
  if (now.trouble() == v1::Workload::TROUBLE_REFUSED ||
      now.trouble() == v1::Workload::TROUBLE_UNHEALTHY) {
    return NotSettled(now, now.message());
  }
  if (!is_late) return std::nullopt;
  return NotSettled(now,
                    absl::StrCat("not done after ", DurationText(timeout), ": ", now.message()));
}

// Updates `workload` to the last state that was seen, also on failure.
absl::Status AwaitSettled(const Portal& portal, absl::Duration timeout, v1::Workload& workload,
                          Invocation& run) {
  const v1::Workload asked = workload;
  const InterruptNotice notice(
      absl::StrCat("Stopped waiting, but the change goes on. Follow it with ",
                   WorkloadCommandText("canary status", asked.name()), "."));
  RETURN_IF_ERROR(run.out().Flush());
  const absl::Time deadline = absl::Now() + timeout;
  OutageTolerance outage(run.err());
  for (absl::Duration pause = kShortestWorkloadPause;;
       pause = std::min(pause * 1.1, kLongestWorkloadPause)) {
    absl::SleepFor(pause);
    const auto now = portal.Get<v1::GetWorkloadRequest, v1::Workload>(asked.name());
    if (absl::IsNotFound(now.status()) && asked.state() == v1::Workload::STATE_DELETING) {
      return absl::OkStatus();
    }
    if (!now.ok()) {
      RETURN_IF_ERROR(outage.RecordFailure(now.status()));
      continue;
    }
    outage.RecordSuccess();
    const bool is_news = !now->message().empty() && now->message() != workload.message();
    workload = *now;
    if (const auto end = EndOfWait(asked, workload, absl::Now() > deadline, timeout)) return *end;
    if (is_news) run.Note("  ", workload.message());
  }
}

}  // namespace

Parameter AppEnvParameter() { return Positional("APP/ENV", "The app and its environment"); }

Parameter WorkloadNameOption() {
  return Option("--name", "NAME", "Which workload, if the app has several there");
}

absl::StatusOr<std::string> WorkloadIn(ResourceName app_env, const Arguments& args) {
  if (args.Has("--name")) {
    ASSIGN_OR_RETURN(app_env.workload, Id::Parse(IdKind::kWorkload, args.Text("--name")));
  }
  return app_env.str();
}

absl::StatusOr<std::string> WorkloadOf(const Arguments& args) {
  ASSIGN_OR_RETURN(const ResourceName app_env, AppEnvironmentOf(args));
  return WorkloadIn(app_env, args);
}

Command WithWorkloadOptions(Command command) {
  std::vector<Parameter>& parameters = command.parameters;
  const auto lacks = [&parameters](const Parameter& parameter) {
    return std::ranges::count(parameters, parameter.name, &Parameter::name) == 0;
  };
  if (lacks(AppEnvParameter())) parameters.insert(parameters.begin(), AppEnvParameter());
  for (const Parameter& parameter :
       {WorkloadNameOption(),
        Flag("--wait", "Show its progress until it is done, and fail if it gets stuck"),
        Option("--timeout", "DURATION", "How long --wait waits; by default 15m"),
        Flag("--dry-run", "Print the resulting manifests, and do not contact the cluster")}) {
    if (lacks(parameter)) parameters.push_back(parameter);
  }
  command.conflicts.emplace_back("--dry-run", "--wait");
  return command;
}

void ReportManifests(const v1::WorkloadOutcome& outcome, Invocation& run) {
  for (const std::string& warning : outcome.warnings()) run.Warn(warning);
  run.ReportFile(outcome, outcome.manifests());
}

absl::Status ChangeWorkload(const rpc::Message& request,
                            const std::function<std::string(const v1::Workload&)>& headline,
                            Invocation& run) {
  const Arguments& args = run.args();
  const bool wait = args.Has("--wait");
  absl::Duration timeout = kDefaultSettleTimeout;
  if (args.Has("--timeout")) {
    if (!wait) return Error(reasons::kInvalidField, "--timeout goes with --wait");
    ASSIGN_OR_RETURN(const auto given, DurationOf(args, "--timeout"));
    timeout = rpc::FromProto(given);
  }
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(auto outcome, portal.Call<v1::WorkloadOutcome>(request));
  if (!outcome.manifests().empty()) {
    ReportManifests(outcome, run);
    return absl::OkStatus();
  }
  for (const std::string& warning : outcome.warnings()) run.Warn(warning);
  v1::Workload& workload = *outcome.mutable_workload();
  if (!wait || !run.json()) run.Report(outcome, headline(workload));
  if (!wait) {
    run.Advise("Follow it with ", WorkloadCommandText("canary status", workload.name()), ".");
    return absl::OkStatus();
  }
  absl::Status settled = AwaitSettled(portal, timeout, workload, run);
  if (settled.ok() || run.json()) {
    const bool is_gone = workload.state() == v1::Workload::STATE_DELETING;
    run.Report(outcome,
               is_gone ? "Deleted " + WorkloadTitle(workload.name()) + "." : SettledText(workload));
  }
  return settled;
}

}  // namespace serin::cli
