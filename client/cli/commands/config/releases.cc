#include <algorithm>

#include "absl/strings/str_join.h"

#include "client/cli/commands/arrival.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/operations/replicas.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/plan_options.h"
#include "client/cli/commands/rollouts/rollout_text.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/command_start.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/base/to_vector.h"
#include "common/model/api/time.h"
#include "serin/v1/access.pb.h"
#include "serin/v1/branches.pb.h"

namespace serin::cli {
namespace {

// The note is only a hint, so a failed lookup is not reported.
void NoteIfBranchHasNoRules(const Portal& portal, const ResourceName& target, Invocation& run) {
  if (target.branch.empty() || run.json()) return;
  const auto branch = portal.Get<v1::GetBranchRequest, v1::Branch>(target.str());
  if (!branch.ok() || !branch->rules().empty()) return;
  run.Note("No client gets it until the branch has rules: serin branch rules ", ShortTarget(target),
           " --percent 10");
}

// The outcome for the first namespace, and then those for the others.
std::vector<const v1::ReleaseOutcome*> EachOf(const v1::ReleaseOutcome& outcome) {
  std::vector<const v1::ReleaseOutcome*> all{&outcome};
  for (const v1::ReleaseOutcome& other : outcome.others()) all.push_back(&other);
  return all;
}

ResourceName TargetOfOutcome(const v1::ReleaseOutcome& outcome) {
  return ParsedOrEmpty(outcome.release().name()).WithRelease(0);
}

absl::Status AwaitEach(const Arrival& arrival, const Portal& portal,
                       const v1::ReleaseOutcome& outcome, Invocation& run) {
  for (const v1::ReleaseOutcome* one : EachOf(outcome)) {
    RETURN_IF_ERROR(arrival.Await(portal, TargetOfOutcome(*one), run));
  }
  return absl::OkStatus();
}

// Returns `outcome`. If a pending restore refused the publish, first prints what it would change.
absl::StatusOr<v1::ReleaseOutcome> ShowDiffIfRestorePending(
    const Portal& portal, const v1::PublishRequest& request,
    absl::StatusOr<v1::ReleaseOutcome> outcome, Invocation& run) {
  if (!HasReason(outcome.status(), reasons::kRestorePending) || run.json()) return outcome;
  const auto diff = FetchDiff(portal, request.name());
  if (diff.ok() && diff->base_is_lost()) run.err().Print(DiffLines(*diff));
  return outcome;
}

// Shows a person the diffs and asks. Binds `request` to the drafts that they saw, and returns
// whether there was anything to ask about.
absl::StatusOr<bool> ReviewPublish(const Portal& portal, v1::PublishRequest& request,
                                   Invocation& run) {
  std::vector<Line> lines;
  std::vector<std::string> targets;
  const auto review = [&](auto& part) -> absl::Status {
    ASSIGN_OR_RETURN(const v1::DiffResponse diff, FetchDiff(portal, part.name()));
    if (part.etag().empty()) part.set_etag(diff.etag());
    targets.push_back(DisplayName(part.name()));
    if (!request.others().empty()) lines.push_back({targets.back() + ":"});
    for (Line& line : DiffLines(diff)) lines.push_back(std::move(line));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(review(request));
  for (v1::PublishRequest::Other& other : *request.mutable_others()) RETURN_IF_ERROR(review(other));
  ASSIGN_OR_RETURN(
      const auto preview,
      ShowDiffIfRestorePending(portal, request, portal.DryRun<v1::ReleaseOutcome>(request), run));
  if (std::ranges::all_of(EachOf(preview), &v1::ReleaseOutcome::unchanged)) return false;
  run.err().Print(lines);
  WarnAbout(preview, run);
  RETURN_IF_ERROR(Invocation::Confirm("Publish this to " + absl::StrJoin(targets, " and ") +
                                      (preview.rollout().empty() ? "?" : ", step by step?")));
  return true;
}

std::vector<Parameter> GradualOptions() {
  std::vector<Parameter> options = StepOptions();
  options.insert(options.begin(),
                 Flag("--gradual", "Roll it out step by step, and take it back if it does harm"));
  options.push_back(
      Option("--pipeline", "NAME", "A stored pipeline to roll it out by, instead of steps"));
  return options;
}

bool IsGradual(const Arguments& args) {
  return std::ranges::any_of(GradualOptions(),
                             [&args](const Parameter& option) { return args.Has(option.name); });
}

std::vector<Parameter> PublishParameters(const Parameter& force) {
  std::vector<Parameter> parameters{Repeated(TargetParameter()),
                                    MessageOption(),
                                    Repeated(DraftEtagOption()),
                                    force,
                                    DryRunFlag(),
                                    YesFlag()};
  std::ranges::move(GradualOptions(), std::back_inserter(parameters));
  return Arrival::WithOptions(std::move(parameters));
}

absl::StatusOr<v1::PublishRequest> PublishRequestOf(const Arguments& args) {
  const std::vector<std::string>& targets = args.All("TARGET");
  const std::vector<std::string>& etags = args.All("--etag");
  if (!etags.empty() && etags.size() != targets.size()) {
    return Error(reasons::kInvalidField, "give --etag once for each target, in their order");
  }
  v1::PublishRequest request;
  for (size_t i = 0; i < targets.size(); ++i) {
    ASSIGN_OR_RETURN(const ResourceName target, ParseTarget(targets[i]));
    const auto fill = [&](auto& part) {
      part.set_name(target.str());
      if (!etags.empty()) part.set_etag(etags[i]);
    };
    i == 0 ? fill(request) : fill(*request.add_others());
  }
  request.set_message(args.Text("--message"));
  request.set_force(args.Has("--force"));
  request.set_validate_only(args.Has("--dry-run"));
  if (IsGradual(args)) {
    ASSIGN_OR_RETURN(*request.mutable_gradual(), PaceOf(args));
    request.mutable_gradual()->set_pipeline(args.Text("--pipeline"));
  }
  return request;
}

absl::Status PublishDraft(Invocation& run) {
  ASSIGN_OR_RETURN(const Arrival arrival, IsGradual(run.args())
                                              ? Arrival::WithDefaultTimeout(run.args())
                                              : Arrival::From(run.args()));
  ASSIGN_OR_RETURN(v1::PublishRequest request, PublishRequestOf(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const bool dry_run = request.validate_only();
  bool warned = false;
  if (!dry_run && run.ShouldConfirm()) {
    ASSIGN_OR_RETURN(warned, ReviewPublish(portal, request, run));
  }

  ASSIGN_OR_RETURN(
      const auto outcome,
      ShowDiffIfRestorePending(portal, request, portal.Call<v1::ReleaseOutcome>(request), run));
  if (!outcome.rollout().empty()) {
    run.Report(outcome, WithKeyChanges(GradualHeadline(outcome, dry_run), outcome.changes()));
    if (!warned) WarnAbout(outcome, run);
    return dry_run ? absl::OkStatus() : arrival.AwaitRollout(portal, outcome.rollout(), run);
  }
  std::vector<Line> lines;
  for (const v1::ReleaseOutcome* one : EachOf(outcome)) {
    if (one->unchanged()) continue;
    const std::string headline = absl::StrCat(dry_run ? "Would publish " : "Published ",
                                              DisplayName(one->release().name()), ".");
    for (Line& line : WithKeyChanges(headline, one->changes())) lines.push_back(std::move(line));
  }
  run.Report(outcome, lines);
  for (const v1::ReleaseOutcome* one : EachOf(outcome)) {
    if (one->unchanged()) {
      run.Note("Nothing to publish: the draft of ", ShortTarget(TargetOfOutcome(*one)),
               " has no changes.");
    } else if (!dry_run) {
      NoteIfBranchHasNoRules(portal, TargetOfOutcome(*one), run);
    }
  }
  if (!warned) WarnAbout(outcome, run);
  return AwaitEach(arrival, portal, outcome, run);
}

// "shop/dev back to release 2, as release 5".
std::string RollbackText(const v1::ReleaseOutcome& outcome) {
  const absl::StatusOr<ResourceName> source = ResourceName::Parse(outcome.release().source());
  return absl::StrCat(ShortTarget(TargetOfOutcome(outcome)), " back",
                      source.ok() ? absl::StrCat(" to release ", source->release) : "",
                      ", as release ", outcome.release().number());
}

// The diffs of a rollback's dry run. Fetching a diff must not hold the rollback up, so if that is
// slow or fails, only the changed keys are named.
std::vector<Line> RollbackDiffs(const Portal& portal, const v1::ReleaseOutcome& preview) {
  std::vector<Line> lines;
  for (const v1::ReleaseOutcome* one : EachOf(preview)) {
    const ResourceName undone = TargetOfOutcome(*one).WithRelease(one->release().number() - 1);
    v1::DiffRequest request;
    request.set_name(one->release().source());
    request.set_base(undone.str());
    absl::StatusOr<v1::DiffResponse> diff;
    if (!request.name().empty()) diff = portal.TryCall<v1::DiffResponse>(request);
    if (diff.ok() && !preview.others().empty()) lines.push_back({ShortTarget(undone) + ":"});
    std::ranges::move(
        diff.ok() ? DiffLines(*diff) : WithKeyChanges(ShortTarget(undone) + ":", one->changes()),
        std::back_inserter(lines));
  }
  return lines;
}

absl::Status RollBack(Invocation& run) {
  const absl::Time start = CommandStart();
  ASSIGN_OR_RETURN(const Arrival arrival, Arrival::From(run.args()));
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(args));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  v1::RollbackRequest request;
  request.set_name(target.str());
  request.set_to_release(args.Number("--to"));
  request.set_from_release(args.Number("--from"));
  request.set_message(args.Text("--message"));
  request.set_alone(args.Has("--alone"));
  request.set_force(args.Has("--force"));

  const bool previews = args.Has("--dry-run") || run.ShouldConfirm();
  if (previews) {
    ASSIGN_OR_RETURN(const auto preview, portal.DryRun<v1::ReleaseOutcome>(request));
    std::vector<Line> lines = RollbackDiffs(portal, preview);
    const auto texts =
        ToVector(EachOf(preview), [](const auto* one) { return RollbackText(*one); });
    const std::string text = absl::StrJoin(texts, ", and ");
    if (args.Has("--dry-run")) {
      lines.push_back({"Would roll " + text + "."});
      run.Report(preview, lines);
      WarnAbout(preview, run);
      return absl::OkStatus();
    }
    run.err().Print(lines);
    WarnAbout(preview, run);
    RETURN_IF_ERROR(Invocation::Confirm("Roll " + text + "?"));
    // Only the release that was previewed may be undone.
    request.set_from_release(preview.release().number() - 1);
  }
  if (request.to_release() == 0 && request.from_release() == 0) {
    // Connects first, so that the age is still right when the call arrives.
    RETURN_IF_ERROR(portal.Call<v1::Caller>(v1::GetCallerRequest()).status());
    *request.mutable_age() = rpc::ToProto(absl::Now() - start);
  }
  ASSIGN_OR_RETURN(const auto outcome, portal.Call<v1::ReleaseOutcome>(request));
  std::vector<Line> lines;
  for (const v1::ReleaseOutcome* one : EachOf(outcome)) {
    std::ranges::move(WithKeyChanges("Rolled " + RollbackText(*one) + ".",
                                     previews ? v1::KeyChanges() : one->changes()),
                      std::back_inserter(lines));
  }
  run.Report(outcome, lines);
  if (!previews) WarnAbout(outcome, run);
  WarnOfLaggingReplicas(portal, target.env, outcome.revision(), /*stalled_are_named=*/true, run);
  return AwaitEach(arrival, portal, outcome, run);
}

}  // namespace

std::vector<Command> ReleaseCommands() {
  const Parameter drastic = Flag(
      "--force",
      "Go ahead even if it empties a namespace, halves or doubles its size, locks clients out, or "
      "follows a restore");
  return {
      Guarded(
          {.name = "publish",
           .summary = "Release a draft to its clients",
           .details =
               "On a terminal, shows the diff, asks, and publishes only what it showed. Several\n"
               "targets of one app and environment are published together or not at all; give\n"
               "--etag once for each. Having nothing to publish is not an error.\n\n"
               "With --gradual or any of its options, or where the environment has a strategy, "
               "the\n"
               "draft goes out by a rollout, and --wait follows that. With --gradual, --timeout "
               "is\n"
               "how long a step may lack evidence.",
           .examples = {"serin publish shop/dev -m \"why\"",
                        "serin publish shop/prod --gradual --wait", "serin publish shop/dev@gray",
                        "serin publish shop/dev shop/dev/default/db.yaml",
                        "serin publish shop/prod --at 2h --revert-after 1d -m \"the sale\""},
           .parameters = PublishParameters(drastic),
           .run = PublishDraft},
          Revertible::kYes),
      Guarded(
          {.name = "rollback",
           .summary = "Go back to an earlier release",
           .details =
               "Publishes the earlier content as a new release, so a rollback can be undone too.\n"
               "Running it again goes one release further back. Without --to, it fails if someone\n"
               "else rolls back while it runs.",
           .examples = {"serin rollback shop/dev", "serin rollback shop/dev --to 3 --from 5"},
           .parameters = Arrival::WithOptions(
               {TargetParameter(),
                NumberOption("--to", "The release to go back to; by default the previous one"),
                NumberOption("--from", "Fail unless this is the current release"),
                Flag("--alone",
                     "Do not roll back the namespaces that were published together with it"),
                drastic, MessageOption(), DryRunFlag(), YesFlag()}),
           .run = RollBack}),
  };
}

}  // namespace serin::cli
