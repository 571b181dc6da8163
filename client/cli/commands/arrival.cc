#include "client/cli/commands/arrival.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

#include "client/cli/input/lifetime.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "serin/v1/clients.pb.h"

namespace serin::cli {
namespace {

constexpr absl::Duration kDefaultWait = absl::Seconds(60);
// After the first rejection, for the others to come in and be named too.
constexpr absl::Duration kRejectionGrace = absl::Seconds(2);
constexpr size_t kMostClientsNamed = 20;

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

absl::StatusOr<v1::ClientSummary> FollowProgress(const Portal& portal, const ResourceName& target,
                                                 absl::Time deadline, Invocation& run) {
  v1::SummarizeClientsRequest request;
  request.set_parent(target.str());
  for (absl::Duration pause = absl::Milliseconds(50);;
       pause = std::min(pause * 1.2, absl::Seconds(1))) {
    // Also before the first look, so that a client which has only just connected is counted.
    absl::SleepFor(pause);
    ASSIGN_OR_RETURN(v1::ClientSummary summary, portal.Call<v1::ClientSummary>(request));
    run.err().ShowProgress(ProgressBar(summary));
    if (summary.rejected() > 0) deadline = std::min(deadline, absl::Now() + kRejectionGrace);
    if ((summary.replicas() > 0 && summary.pending() == 0) || absl::Now() >= deadline)
      return summary;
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

absl::Status NameClients(const Portal& portal, const ResourceName& target,
                         v1::Client::Progress progress, int count, Invocation& run) {
  if (count == 0) return absl::OkStatus();
  v1::ListClientsRequest request;
  request.set_parent(target.str());
  request.set_progress(progress);
  ASSIGN_OR_RETURN(const auto clients,
                   portal.List(request, &v1::ListClientsResponse::clients, kMostClientsNamed));
  for (const v1::Client& client : clients) {
    const std::string who =
        client.id().empty() ? client.ip() : absl::StrCat(client.id(), " (", client.ip(), ")");
    if (progress == v1::Client::PROGRESS_REJECTED) {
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
  if (std::cmp_greater(count, kMostClientsNamed))
    run.Note("  and ", count - kMostClientsNamed, " more");
  return absl::OkStatus();
}

}  // namespace

std::vector<Parameter> Arrival::WithOptions(std::vector<Parameter> parameters) {
  parameters.push_back(
      Flag("--wait", "Wait until every client has it, and fail if one rejects it"));
  parameters.push_back(Option("--timeout", "DURATION", "How long to --wait; by default 60s"));
  return parameters;
}

absl::StatusOr<Arrival> Arrival::From(const Arguments& args) {
  Arrival arrival;
  if (args.Has("--wait")) {
    if (args.Has("--dry-run"))
      return Error(reasons::kInvalidField, "a dry run has nothing to --wait for");
    arrival.timeout_ = kDefaultWait;
  }
  if (args.Has("--timeout")) {
    if (!args.Has("--wait")) return Error(reasons::kInvalidField, "--timeout goes with --wait");
    const absl::StatusOr<absl::Duration> timeout = ParseLifetime(args.Text("--timeout"));
    RETURN_IF_ERROR(Prefixed("--timeout", timeout.status()));
    arrival.timeout_ = *timeout;
  }
  return arrival;
}

absl::Status Arrival::Await(const Portal& portal, const ResourceName& target,
                            Invocation& run) const {
  if (!timeout_) return absl::OkStatus();
  RETURN_IF_ERROR(run.out().Flush());
  const auto summary = FollowProgress(portal, target, absl::Now() + *timeout_, run);
  run.err().EndProgress();
  RETURN_IF_ERROR(Prefixed("the release is out, but its clients cannot be seen", summary.status()));
  RETURN_IF_ERROR(
      NameClients(portal, target, v1::Client::PROGRESS_REJECTED, summary->rejected(), run));
  RETURN_IF_ERROR(
      NameClients(portal, target, v1::Client::PROGRESS_PENDING, summary->pending(), run));
  if (summary->not_watching() > 0) {
    run.Note("Not waiting for ", summary->not_watching(), " that only fetch now and then.");
  }

  const auto of_all = [&](int count) {
    return absl::StrCat(count, " of ", WatchingClients(*summary), " clients");
  };
  if (summary->rejected() > 0) {
    return absl::FailedPreconditionError(
        absl::StrCat(of_all(summary->rejected()), " rejected the release, which is still out; ",
                     "undo it with `serin rollback ", ShortTarget(target), "`"));
  }
  if (summary->replicas() == 0) {
    return absl::DeadlineExceededError(absl::StrCat("the release is out, but no config service of ",
                                                    target.env.str(), " reports its clients"));
  }
  if (summary->pending() > 0) {
    return absl::DeadlineExceededError(absl::StrCat(
        "the release is out, but ", of_all(summary->pending()), " did not confirm it in ",
        absl::FormatDuration(*timeout_), "; see `serin clients ", ShortTarget(target), "`"));
  }
  if (WatchingClients(*summary) == 0) WarnOfNoClients(target, run);
  return absl::OkStatus();
}

}  // namespace serin::cli
