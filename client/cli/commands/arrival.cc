#include "client/cli/commands/arrival.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

#include "client/cli/commands/rollouts/rollout_text.h"
#include "client/cli/commands/rollouts/rollout_wait.h"
#include "client/cli/input/target.h"
#include "client/cli/input/time_argument.h"
#include "common/base/error.h"
#include "common/model/api/time.h"
#include "serin/v1/clients.pb.h"

namespace serin::cli {
namespace {

constexpr absl::Duration kDefaultWait = absl::Seconds(60);

int WatchingClients(const v1::ClientSummary& summary) {
  return summary.current() + summary.pending() + summary.rejected();
}

std::string ProgressBar(const v1::ClientSummary& summary) {
  constexpr int64_t kWidth = 30;
  const int total = WatchingClients(summary);
  std::string bar(total == 0 ? 0 : kWidth * summary.current() / total, '#');
  bar.resize(kWidth, '.');
  return absl::StrCat(
      "[", bar, "] ", summary.current(), " of ", total, " clients",
      summary.rejected() == 0 ? "" : absl::StrCat(", ", summary.rejected(), " rejected"),
      summary.reconnecting() == 0 ? ""
                                  : absl::StrCat(", ", summary.reconnecting(), " reconnecting"));
}

absl::StatusOr<v1::WaitForClientsResponse> FollowProgress(const Portal& portal,
                                                          const ResourceName& target,
                                                          absl::Time deadline, Invocation& run) {
  constexpr absl::Duration kProgressInterval = absl::Seconds(1);
  v1::WaitForClientsRequest request;
  request.set_parent(target.str());
  while (true) {
    *request.mutable_timeout() = rpc::ToProto(std::min(deadline - absl::Now(), kProgressInterval));
    ASSIGN_OR_RETURN(auto arrival, portal.Call<v1::WaitForClientsResponse>(request));
    run.err().ShowProgress(ProgressBar(arrival.summary()));
    if (arrival.state() != v1::WaitForClientsResponse::STATE_WAITING || absl::Now() >= deadline) {
      return arrival;
    }
  }
}

// Indents all lines but the first, so that a client's words cannot pass for ours.
void NoteLines(absl::string_view text, Invocation& run) {
  const char* indent = "";
  for (const absl::string_view line :
       absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace())) {
    run.Note(std::exchange(indent, "    "), line);
  }
}

void WarnOfNoClients(const ResourceName& target, Invocation& run) {
  if (target.branch.empty()) {
    run.Warn("no client is watching ", ShortTarget(target), ", so none has confirmed the release");
  } else {
    run.Warn("the branch reaches no watching client; compare its rules with `serin clients ",
             ShortTarget(target.Namespace()), "`");
  }
}

// `clients` are the first of `count`.
void NameClients(const google::protobuf::RepeatedPtrField<v1::Client>& clients, int count,
                 Invocation& run) {
  for (const v1::Client& client : clients) {
    const std::string who =
        client.id().empty() ? client.ip() : absl::StrCat(client.id(), " (", client.ip(), ")");
    if (client.progress() == v1::Client::PROGRESS_REJECTED) {
      NoteLines(absl::StrCat("  ", who, " rejected it: ", client.reason()), run);
    } else if (client.state() == v1::Client::STATE_RETRYING) {
      NoteLines(
          absl::StrCat("  ", who, " has trouble of its own, and is retrying: ", client.reason()),
          run);
    } else {
      run.Note("  ", who,
               client.replica_lost() ? " lost its config replica and has not reconnected"
                                     : " has not confirmed it");
    }
  }
  if (count > clients.size()) run.Note("  and ", count - clients.size(), " more");
}

}  // namespace

std::vector<Parameter> Arrival::WithOptions(std::vector<Parameter> parameters) {
  parameters.push_back(
      Flag("--wait", "Wait until every client has the release, and fail if one rejects it"));
  parameters.push_back(Option("--timeout", "DURATION", "How long to --wait; by default 60s"));
  return parameters;
}

absl::StatusOr<Arrival> Arrival::WithDefaultTimeout(const Arguments& args) {
  Arrival arrival;
  if (args.Has("--wait")) {
    if (args.Has("--dry-run"))
      return Error(reasons::kInvalidField, "a dry run has nothing to --wait for");
    arrival.timeout_ = kDefaultWait;
  }
  return arrival;
}

absl::StatusOr<Arrival> Arrival::From(const Arguments& args) {
  ASSIGN_OR_RETURN(Arrival arrival, WithDefaultTimeout(args));
  if (args.Has("--timeout")) {
    if (!args.Has("--wait")) return Error(reasons::kInvalidField, "--timeout goes with --wait");
    const absl::StatusOr<absl::Duration> timeout = ParseLifetime(args.Text("--timeout"));
    RETURN_IF_ERROR(Prefixed("--timeout", timeout.status()));
    arrival.timeout_ = *timeout;
  }
  return arrival;
}

absl::Status Arrival::AwaitRollout(const Portal& portal, const std::string& rollout,
                                   Invocation& run) const {
  if (!timeout_) {
    run.Advise("Follow it with ", RolloutCommandText("show", rollout, "--wait"), ".");
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const v1::Rollout ended, FollowRollout(portal, rollout, /*after=*/0, run));
  run.err().Print(EvidenceLines(ended));
  RETURN_IF_ERROR(OutcomeOf(portal, ended));
  return Await(portal, ParsedOrEmpty(ended.target()).Namespace(), run);
}

absl::Status Arrival::Await(const Portal& portal, const ResourceName& target,
                            Invocation& run) const {
  if (!timeout_) return absl::OkStatus();
  RETURN_IF_ERROR(run.out().Flush());
  const auto arrival = FollowProgress(portal, target, absl::Now() + *timeout_, run);
  run.err().EndProgress();
  RETURN_IF_ERROR(Prefixed("the release is out, but its clients cannot be seen", arrival.status()));
  const v1::ClientSummary& summary = arrival->summary();
  NameClients(arrival->rejected(), summary.rejected(), run);
  NameClients(arrival->pending(), summary.pending(), run);
  if (summary.need_restart() > 0) {
    run.Warn("it takes a restart on ", summary.need_restart(),
             " of the clients; see `serin clients ", ShortTarget(target), "`");
  }
  if (summary.not_watching() > 0) {
    run.Note("Not waiting for ", summary.not_watching(), " that only fetch now and then.");
  }

  const auto of_all = [&](int count) {
    return absl::StrCat(count, " of ", WatchingClients(summary), " clients");
  };
  if (summary.rejected() > 0) {
    return absl::FailedPreconditionError(
        absl::StrCat(of_all(summary.rejected()), " rejected the release, which is still out; ",
                     "undo it with `serin rollback ", ShortTarget(target), "`"));
  }
  if (summary.replicas() == 0) {
    return absl::DeadlineExceededError(absl::StrCat("the release is out, but no config service of ",
                                                    target.env.str(), " reports its clients"));
  }
  if (summary.pending() > 0) {
    return absl::DeadlineExceededError(absl::StrCat(
        "the release is out, but ", of_all(summary.pending()), " did not confirm it in ",
        absl::FormatDuration(*timeout_), "; see `serin clients ", ShortTarget(target), "`"));
  }
  if (WatchingClients(summary) == 0) WarnOfNoClients(target, run);
  return absl::OkStatus();
}

}  // namespace serin::cli
