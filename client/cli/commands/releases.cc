#include <limits>

#include "client/cli/commands/arrival.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "serin/v1/branches.pb.h"

namespace serin::cli {
namespace {

absl::Status ShowDiff(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const int64_t from = run.args().Number("--from");
  const int64_t to = run.args().Number("--to");
  ASSIGN_OR_RETURN(const v1::DiffResponse diff,
                   FetchDiff(portal, target.WithRelease(to).str(),
                             from == 0 ? "" : target.WithRelease(from).str()));
  run.Report(diff, DiffLines(diff));
  for (const std::string& warning : diff.warnings()) run.Warn(warning);
  if (run.json()) return absl::OkStatus();
  if (diff.changes().empty()) {
    run.Note("No differences.");
  } else if (from == 0 && to == 0) {
    run.Note("To publish exactly this: serin publish ", ShortTarget(target), " --etag ",
             diff.etag());
  }
  return absl::OkStatus();
}

// A courtesy, so a failure to look is not reported.
void NoteIfBranchHasNoRules(const Portal& portal, const ResourceName& target, Invocation& run) {
  if (target.branch.empty() || run.json()) return;
  const auto branch = portal.Get<v1::GetBranchRequest, v1::Branch>(target.str());
  if (!branch.ok() || !branch->rules().empty()) return;
  run.Note("No client gets it until the branch has rules: serin branch rules ", ShortTarget(target),
           " --percent 10");
}

// Shows a person the diff and asks. Binds `request` to the draft that they saw, and returns whether
// there was anything to ask about.
absl::StatusOr<bool> ReviewPublish(const Portal& portal, v1::PublishRequest& request,
                                   Invocation& run) {
  ASSIGN_OR_RETURN(const v1::DiffResponse diff, FetchDiff(portal, request.name()));
  if (request.etag().empty()) request.set_etag(diff.etag());
  ASSIGN_OR_RETURN(const auto preview, portal.Rehearse<v1::ReleaseOutcome>(request));
  if (preview.unchanged()) return false;
  run.err().Print(DiffLines(diff));
  WarnAbout(preview, run);
  RETURN_IF_ERROR(Invocation::Confirm("Publish this to " + DisplayName(request.name()) + "?"));
  return true;
}

absl::Status PublishDraft(Invocation& run) {
  ASSIGN_OR_RETURN(const Arrival arrival, Arrival::From(run.args()));
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const bool dry_run = run.args().Has("--dry-run");
  v1::PublishRequest request;
  request.set_name(target.str());
  request.set_message(run.args().Text("--message"));
  request.set_etag(run.args().Text("--etag"));
  request.set_validate_only(dry_run);
  bool warned = false;
  if (!dry_run && run.ShouldConfirm()) {
    ASSIGN_OR_RETURN(warned, ReviewPublish(portal, request, run));
  }

  ASSIGN_OR_RETURN(const auto outcome, portal.Call<v1::ReleaseOutcome>(request));
  if (outcome.unchanged()) {
    run.Report(outcome, std::vector<Line>{});
    run.Note("Nothing to publish: the draft of ", ShortTarget(target), " has no changes.");
  } else {
    run.Report(outcome, WithKeyChanges(absl::StrCat(dry_run ? "Would publish " : "Published ",
                                                    DisplayName(outcome.release().name()), "."),
                                       outcome.changes()));
    if (!dry_run) NoteIfBranchHasNoRules(portal, target, run);
  }
  if (!warned) WarnAbout(outcome, run);
  return arrival.Await(portal, target, run);
}

// "publish", "rollback to 3" or "promote @gray".
std::string OriginOf(const v1::Release& release) {
  std::string kind = EnumWord(v1::Release::Kind_Name(release.kind()));
  const absl::StatusOr<ResourceName> source = ResourceName::Parse(release.source());
  if (!source.ok()) return kind;
  if (release.kind() == v1::Release::KIND_ROLLBACK) {
    return absl::StrCat(kind, " to ", source->release);
  }
  return absl::StrCat(kind, " @", source->branch.str());
}

absl::Status ShowRelease(const Portal& portal, const ResourceName& name, Invocation& run) {
  ASSIGN_OR_RETURN(const auto release, portal.Get<v1::GetReleaseRequest, v1::Release>(name.str()));
  if (run.json()) {
    run.ReportJson(ToJson(release));
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const v1::DiffResponse diff, FetchDiff(portal, release.name()));
  run.out().Print(Tabulate({{"Release:", absl::StrCat(release.number())},
                            {"Kind:", OriginOf(release)},
                            {"Author:", DisplayName(release.author())},
                            {"Time:", TimeText(release.create_time())},
                            {"Message:", release.message()},
                            {}}));
  run.out().Print(DiffLines(diff));
  return absl::OkStatus();
}

absl::Status ShowHistory(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(args));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  if (args.Has("--release")) {
    return ShowRelease(portal, target.WithRelease(args.Number("--release")), run);
  }
  v1::ListReleasesRequest request;
  request.set_parent(target.str());
  const size_t limit = args.Has("--limit") ? static_cast<size_t>(args.Number("--limit"))
                                           : std::numeric_limits<size_t>::max();
  ASSIGN_OR_RETURN(const auto releases,
                   portal.List(request, &v1::ListReleasesResponse::releases, limit));
  run.ReportList(releases, {"RELEASE", "TIME", "AUTHOR", "KIND", "MESSAGE"},
                 [](const v1::Release& release) -> Row {
                   return {absl::StrCat(release.number()), TimeText(release.create_time()),
                           DisplayName(release.author()), OriginOf(release), release.message()};
                 });
  return absl::OkStatus();
}

// "shop/dev back to release 2, as release 5".
std::string RollbackText(const ResourceName& target, const v1::Release& release) {
  const absl::StatusOr<ResourceName> source = ResourceName::Parse(release.source());
  return absl::StrCat(ShortTarget(target), " back",
                      source.ok() ? absl::StrCat(" to release ", source->release) : "",
                      ", as release ", release.number());
}

absl::Status RollBack(Invocation& run) {
  ASSIGN_OR_RETURN(const Arrival arrival, Arrival::From(run.args()));
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(args));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  v1::RollbackRequest request;
  request.set_name(target.str());
  request.set_to_release(args.Number("--to"));
  request.set_from_release(args.Number("--from"));
  request.set_message(args.Text("--message"));
  const bool dry_run = args.Has("--dry-run");
  const bool previews = dry_run || run.ShouldConfirm();

  ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome, previews
                                                   ? portal.Rehearse<v1::ReleaseOutcome>(request)
                                                   : portal.Call<v1::ReleaseOutcome>(request));
  const std::string text = RollbackText(target, outcome.release());
  if (!previews) {
    run.Report(outcome, WithKeyChanges("Rolled " + text + ".", outcome.changes()));
    WarnAbout(outcome, run);
    return arrival.Await(portal, target, run);
  }

  // Only the release that was previewed may be undone.
  request.set_from_release(outcome.release().number() - 1);
  ASSIGN_OR_RETURN(const v1::DiffResponse diff,
                   FetchDiff(portal, outcome.release().source(),
                             target.WithRelease(request.from_release()).str()));
  std::vector<Line> lines = DiffLines(diff);
  if (dry_run) {
    lines.push_back({"Would roll " + text + "."});
    run.Report(outcome, lines);
    WarnAbout(outcome, run);
    return absl::OkStatus();
  }
  run.err().Print(lines);
  WarnAbout(outcome, run);
  RETURN_IF_ERROR(Invocation::Confirm("Roll " + text + "?"));
  ASSIGN_OR_RETURN(outcome, portal.Call<v1::ReleaseOutcome>(request));
  run.Report(outcome, "Rolled " + text + ".");
  return arrival.Await(portal, target, run);
}

}  // namespace

std::vector<Command> ReleaseCommands() {
  return {
      {.name = "diff",
       .summary = "Show what a publish would change, or compare releases",
       .examples = {"serin diff shop/dev", "serin diff shop/dev --from 2 --to 5"},
       .parameters = {TargetParameter(),
                      ReleaseOption("--from", "The old side; by default the release before"),
                      ReleaseOption("--to", "The new side; by default the draft")},
       .run = ShowDiff},
      {.name = "publish",
       .summary = "Release a draft to its clients",
       .details = "On a terminal, shows the diff, asks, and publishes only what it showed.",
       .examples = {"serin publish shop/dev -m \"why\"", "serin publish shop/dev@gray"},
       .parameters = Arrival::WithOptions(
           {TargetParameter(), MessageOption(), DraftEtagOption(), DryRunFlag(), YesFlag()}),
       .run = PublishDraft},
      {.name = "history",
       .summary = "List releases, newest first, or show one",
       .examples = {"serin history shop/dev", "serin history shop/dev --release 3"},
       .parameters = {TargetParameter(),
                      ReleaseOption("--release", "Show this release and what it changed"),
                      ReleaseOption("--limit", "List only the newest N")},
       .conflicts = {{"--release", "--limit"}},
       .run = ShowHistory},
      {.name = "rollback",
       .summary = "Serve an earlier release's content again",
       .details = "A rollback is a new release, so it can be undone. Each walks further back.",
       .examples = {"serin rollback shop/dev", "serin rollback shop/dev --to 3 --from 5"},
       .parameters =
           Arrival::WithOptions({TargetParameter(), ReleaseOption("--to", "The release to restore"),
                                 ReleaseOption("--from", "Fail unless this is the current release"),
                                 MessageOption(), DryRunFlag(), YesFlag()}),
       .run = RollBack},
  };
}

}  // namespace serin::cli
