#include "client/cli/commands/rollouts/rollout_wait.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"

#include "client/cli/commands/outage.h"
#include "client/cli/commands/rollouts/rollout_text.h"
#include "client/cli/commands/rollouts/verdict_text.h"
#include "client/cli/input/target.h"
#include "client/cli/output/interrupt_notice.h"
#include "client/cli/output/printable.h"
#include "common/base/error.h"
#include "common/model/api/time.h"
#include "serin/v1/branches.pb.h"

namespace serin::cli {
namespace {

constexpr absl::Duration kShortestPollPause = absl::Milliseconds(100);
constexpr absl::Duration kLongestPollPause = absl::Seconds(1);

class RolloutFollower {
 public:
  RolloutFollower(const Portal& portal, std::string name, int64_t after, Invocation& run)
      : portal_(portal), name_(std::move(name)), last_event_(after), run_(run) {}

  absl::StatusOr<v1::Rollout> Follow() {
    for (;; pause_ = std::min(pause_ * 1.2, kLongestPollPause)) {
      absl::StatusOr<v1::Rollout> rollout = Poll();
      if (rollout.ok() && rollout->has_end_time()) return rollout;
      if (!rollout.ok()) RETURN_IF_ERROR(outage_.RecordFailure(rollout.status()));
      absl::SleepFor(pause_);
    }
  }

 private:
  absl::StatusOr<v1::Rollout> Poll() {
    // In this order, a rollout that has ended has no events left to come.
    ASSIGN_OR_RETURN(auto rollout, portal_.Get<v1::GetRolloutRequest, v1::Rollout>(name_));
    ASSIGN_OR_RETURN(const auto events, FetchEvents(portal_, name_, last_event_));
    outage_.RecordSuccess();
    for (const v1::RolloutEvent& event : events) {
      Say(EventLine(rollout, event));
      last_event_ = event.number();
      pause_ = kShortestPollPause;
    }
    std::vector<std::string> actions = ActionsNeeded(rollout);
    for (const std::string& action : actions) {
      if (std::ranges::count(shown_actions_, action) == 0) Say({action, Colour::kYellow});
    }
    shown_actions_ = std::move(actions);
    run_.err().ShowLiveLine(ProgressText(rollout));
    return rollout;
  }

  void Say(const Line& line) {
    run_.err().ShowLiveLine("");
    run_.err().Print(line.text, line.colour);
  }

  const Portal& portal_;
  std::string name_;
  int64_t last_event_;
  Invocation& run_;
  absl::Duration pause_ = kShortestPollPause;
  OutageTolerance outage_{run_.err()};
  // The needed actions that have been printed and still apply, so that none is printed twice.
  std::vector<std::string> shown_actions_;
};

// A promotion ends the branch, even if a later stage's failure undoes it.
std::string AfterRollbackText(const Portal& portal, const v1::Rollout& rollout) {
  if (rollout.owns_branch() && rollout.status() == v1::Rollout::STATUS_CANCELED) {
    return absl::StrCat("`serin diff ", ShortTarget(ParsedOrEmpty(rollout.target()).Namespace()),
                        "` shows what is left in the draft.");
  }
  if (rollout.owns_branch()) {
    return absl::StrCat("The draft of ", ShortTarget(ParsedOrEmpty(rollout.target()).Namespace()),
                        " still has the change. Fix it and publish again, or discard it.");
  }
  const std::string retry = RolloutCommandText("retry", rollout.name());
  if (rollout.branch_release() == 0) return "Run it again with " + retry + ".";
  const auto branch = portal.Get<v1::GetBranchRequest, v1::Branch>(rollout.target());
  if (!branch.ok() || branch->state() != v1::Branch::STATE_ACTIVE) {
    return "See " + RolloutCommandText("show", rollout.name(), "--events") + ".";
  }
  return absl::StrCat("The branch ", DisplayName(rollout.target()),
                      " is kept. Publish a fix there if it needs one, then run ", retry, ".");
}

}  // namespace

Parameter WaitForRolloutFlag() {
  return Flag("--wait", "Follow the rollout to its end, and fail unless it succeeds");
}

absl::StatusOr<std::vector<v1::RolloutEvent>> FetchEvents(const Portal& portal,
                                                          const std::string& rollout,
                                                          int64_t after) {
  v1::ListRolloutEventsRequest request;
  request.set_parent(rollout);
  request.set_after(after);
  return portal.List(request, &v1::ListRolloutEventsResponse::events);
}

absl::StatusOr<v1::Rollout> FollowRollout(const Portal& portal, const std::string& name,
                                          int64_t after, Invocation& run) {
  const std::string follow = RolloutCommandText("show", name, "--wait");
  const InterruptNotice notice(
      absl::StrCat("Stopped watching, but ", RolloutTitle(name), " goes on. Follow it with ",
                   follow, ", or roll it back with ", RolloutCommandText("abort", name), "."));
  RETURN_IF_ERROR(run.out().Flush());
  absl::StatusOr<v1::Rollout> rollout = RolloutFollower(portal, name, after, run).Follow();
  run.err().ShowLiveLine("");
  RETURN_IF_ERROR(Prefixed(absl::StrCat("lost sight of ", RolloutTitle(name),
                                        ", which does not stop it (see ", follow, ")"),
                           rollout.status()));
  return rollout;
}

absl::Status OutcomeOf(const Portal& portal, const v1::Rollout& rollout) {
  if (rollout.status() == v1::Rollout::STATUS_SUCCEEDED) return absl::OkStatus();
  // The message may come from a client, so its line breaks are escaped.
  const std::string why = PrintableLine(rollout.message());
  return absl::AbortedError(absl::StrCat(RolloutTitle(rollout.name()), " was rolled back",
                                         why.empty() ? "" : ": ", why, "\n",
                                         AfterRollbackText(portal, rollout)));
}

absl::Status ReportAndWait(const Portal& portal, const v1::Rollout& rollout,
                           const std::string& headline, int64_t after, Invocation& run) {
  const bool wait = run.args().Has("--wait");
  if (!wait || !run.json()) run.Report(rollout, headline);
  if (!wait) {
    if (!rollout.has_end_time()) {
      run.Advise("Follow it with ", RolloutCommandText("show", rollout.name(), "--wait"), ".");
    }
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const v1::Rollout ended, FollowRollout(portal, rollout.name(), after, run));
  run.err().Print(EvidenceLines(ended));
  if (ended.status() == v1::Rollout::STATUS_SUCCEEDED) {
    if (!ended.message().empty()) run.Warn(ended.message());
    const absl::Duration took =
        rpc::FromProto(ended.end_time()) - rpc::FromProto(ended.start_time());
    run.Report(ended, absl::StrCat("Finished ", RolloutTitle(ended.name()), " in ",
                                   DurationText(took), ": it succeeded."));
  } else if (run.json()) {
    run.ReportJson(ToJson(ended));
  }
  return OutcomeOf(portal, ended);
}

absl::Status ReportStartAndWait(const Portal& portal, const v1::Rollout& rollout, Invocation& run) {
  for (const std::string& warning : rollout.warnings()) run.Warn(warning);
  const std::string headline =
      absl::StrCat("Started ", RolloutTitle(rollout.name()), ", on ", RolledOutText(rollout), ".");
  return ReportAndWait(portal, rollout, headline, /*after=*/0, run);
}

}  // namespace serin::cli
