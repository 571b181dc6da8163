#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

#include "client/cli/commands/arrival.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/rollout_text.h"
#include "client/cli/commands/workloads/workload_text.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/resolution/rules.h"
#include "serin/v1/branches.pb.h"

namespace serin::cli {
namespace {

Parameter BranchParameter() { return Positional("TARGET", "APP/ENV[/CLUSTER[/NAMESPACE]]@BRANCH"); }

absl::StatusOr<ResourceName> BranchTargetOf(const Arguments& args) {
  ASSIGN_OR_RETURN(ResourceName target, TargetOf(args));
  if (!target.branch.empty()) return target;
  return Error(reasons::kInvalidName, "name the branch, as in ",
               ShortTarget(target.WithBranch(GrayBranch())), "; `serin branch list ",
               ShortTarget(target), "` shows them");
}

std::string BranchTitle(const v1::Branch& branch) {
  const bool is_gray = branch.unnamed() && branch.state() == v1::Branch::STATE_ACTIVE;
  return DisplayName(branch.name()) + (is_gray ? " (also @gray)" : "");
}

absl::Status CreateBranch(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(run.args()));
  const bool named = run.args().Has("NAME");
  v1::CreateBranchRequest request;
  // With both a NAME and an @BRANCH, the server says that a branch cannot have a branch.
  request.set_parent(named ? target.str() : target.Namespace().str());
  request.set_branch_id(named ? run.args().Text("NAME") : target.branch.str());
  ASSIGN_OR_RETURN(const auto branch, run.Call<v1::Branch>(request));
  run.Report(branch, "Created branch " + BranchTitle(branch) + ".");
  return absl::OkStatus();
}

absl::Status ListBranches(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(run.args()));
  v1::ListBranchesRequest request;
  request.set_parent(target.Namespace().str());
  request.set_show_ended(run.args().Has("--all"));
  return run.ListAndReport(
      request, &v1::ListBranchesResponse::branches,
      {"BRANCH", "STATE", "RELEASE", "ROLLOUT", "RULES"}, [](const v1::Branch& branch) -> Row {
        return {BranchTitle(branch),
                EnumWord(branch.state()) + (branch.whole_file() ? ", whole file" : ""),
                ReleaseText(branch.current_release()),
                branch.rollout().empty() ? "-" : LastId(branch.rollout()),
                Shorten(DescribeRules(branch.rules()), 100)};
      });
}

absl::Status ShowBranch(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, BranchTargetOf(run.args()));
  ASSIGN_OR_RETURN(const auto branch, run.Get<v1::GetBranchRequest, v1::Branch>(target.str()));
  std::vector<Row> rows{{"Branch:", BranchTitle(branch)},
                        {"State:", EnumWord(branch.state())},
                        {"Release:", ReleaseText(branch.current_release())},
                        {"Rules:", DescribeRules(branch.rules())},
                        {"Creator:", DisplayName(branch.creator())},
                        {"Created:", TimeText(branch.create_time())},
                        {"Etag:", branch.etag()}};
  if (!branch.rollout().empty()) {
    rows.push_back({"Rollout:", absl::StrCat(LastId(branch.rollout()), "; see ",
                                             RolloutCommandText("show", branch.rollout()))});
  }
  if (branch.whole_file())
    rows.push_back(
        {"Holds:", "the whole file, which hides the parent's changes; see `serin split`"});
  if (!branch.workload().empty())
    rows.push_back({"Canary:", "of " + WorkloadTitle(branch.workload())});
  run.Report(branch, Tabulate(rows));
  return absl::OkStatus();
}

// Unset if the options describe no rule.
absl::StatusOr<std::optional<v1::Rule>> RuleOf(const Arguments& args) {
  v1::Rule rule;
  for (const std::string& id : args.All("--client-id")) rule.add_client_ids(id);
  for (const std::string& label : args.All("--label")) rule.add_labels(label);
  for (const std::string& ip : args.All("--ip")) rule.add_ips(ip);
  if (args.Has("--percent")) {
    double percent = 0;
    if (!absl::SimpleAtod(absl::StripSuffix(args.Text("--percent"), "%"), &percent)) {
      return Error(reasons::kInvalidField, "--percent takes a number from 0 to 100, not ",
                   Quote(args.Text("--percent")));
    }
    rule.set_percent(percent);
  } else if (rule.ByteSizeLong() == 0) {
    if (!args.Has("--app")) return std::nullopt;
    rule.set_percent(100);
  }
  rule.set_app(args.Text("--app"));
  return rule;
}

absl::Status ShowOrSetRules(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, BranchTargetOf(args));
  ASSIGN_OR_RETURN(const std::optional<v1::Rule> rule, RuleOf(args));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  if (!rule.has_value() && !args.Has("--clear")) {
    ASSIGN_OR_RETURN(const auto branch, portal.Get<v1::GetBranchRequest, v1::Branch>(target.str()));
    run.Report(branch, DescribeRules(branch.rules()));
    return absl::OkStatus();
  }
  v1::SetBranchRulesRequest request;
  request.set_name(target.str());
  request.set_etag(args.Text("--etag"));
  request.set_force(args.Has("--force"));
  if (rule.has_value()) *request.add_rules() = *rule;
  ASSIGN_OR_RETURN(const auto branch, portal.Call<v1::Branch>(request));
  run.Report(branch, absl::StrCat("The rules of ", ShortTarget(target),
                                  " are now: ", DescribeRules(branch.rules())));
  if (rule.has_value() && branch.current_release() == 0) {
    run.Note("They pick nobody until `serin publish ", ShortTarget(target), "`.");
  }
  return absl::OkStatus();
}

// Shows a person what everyone would get and asks. Binds `request` to the branch and the release of
// it that they saw.
absl::Status ReviewPromotion(const Portal& portal, const ResourceName& target,
                             v1::PromoteBranchRequest& request, Invocation& run) {
  ASSIGN_OR_RETURN(const auto branch, portal.Get<v1::GetBranchRequest, v1::Branch>(target.str()));
  request.set_name(branch.name());
  if (request.branch_release() == 0) request.set_branch_release(branch.current_release());
  ASSIGN_OR_RETURN(const auto preview, portal.DryRun<v1::ReleaseOutcome>(request));
  v1::DiffRequest compare;
  compare.set_name(absl::StrCat(branch.name(), "/releases/", request.branch_release()));
  compare.set_against_parent(true);
  ASSIGN_OR_RETURN(const auto diff, portal.Call<v1::DiffResponse>(compare));
  run.err().Print(DiffLines(diff));
  WarnAbout(preview, run);
  return Invocation::Confirm("Give this to every client of " + ShortTarget(target.Namespace()) +
                             "?");
}

absl::Status PromoteBranch(Invocation& run) {
  ASSIGN_OR_RETURN(const Arrival arrival, Arrival::From(run.args()));
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, BranchTargetOf(args));
  v1::PromoteBranchRequest request;
  request.set_name(target.str());
  request.set_message(args.Text("--message"));
  request.set_force(args.Has("--force"));
  request.set_branch_release(args.Number("--release"));
  request.set_validate_only(args.Has("--dry-run"));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const bool reviewed = !request.validate_only() && run.ShouldConfirm();
  if (reviewed) RETURN_IF_ERROR(ReviewPromotion(portal, target, request, run));
  ASSIGN_OR_RETURN(const auto outcome, portal.Call<v1::ReleaseOutcome>(request));
  if (!outcome.rollout().empty()) {
    run.Report(outcome, WithKeyChanges(GradualHeadline(outcome, request.validate_only()),
                                       outcome.changes()));
    if (!reviewed) WarnAbout(outcome, run);
    return request.validate_only() ? absl::OkStatus()
                                   : arrival.AwaitRollout(portal, outcome.rollout(), run);
  }
  const std::string headline = absl::StrCat(
      request.validate_only() ? "Would promote " : "Promoted ", ShortTarget(target),
      outcome.unchanged() ? ", which changes nothing in " : " to ",
      outcome.unchanged() ? ShortTarget(target.Namespace()) : DisplayName(outcome.release().name()),
      ".");
  run.Report(outcome, WithKeyChanges(headline, outcome.changes()));
  if (!reviewed) WarnAbout(outcome, run);
  return arrival.Await(portal, target.Namespace(), run);
}

absl::Status AbandonBranch(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, BranchTargetOf(run.args()));
  v1::AbandonBranchRequest request;
  request.set_name(target.str());
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  if (run.ShouldConfirm()) {
    ASSIGN_OR_RETURN(const auto preview, portal.DryRun<v1::Branch>(request));
    request.set_name(preview.name());  // `gray` could be another branch by the time of the answer.
    RETURN_IF_ERROR(Invocation::Confirm("Abandon " + DisplayName(preview.name()) + "?"));
  }
  ASSIGN_OR_RETURN(const auto branch, portal.Call<v1::Branch>(request));
  run.Report(branch,
             absl::StrCat("Abandoned ", DisplayName(branch.name()), "; its clients return to ",
                          ShortTarget(target.Namespace()), "."));
  return absl::OkStatus();
}

}  // namespace

Command BranchCommand() {
  const Parameter parent = Positional("TARGET", "APP/ENV[/CLUSTER[/NAMESPACE]]");
  return {
      .name = "branch",
      .summary = "Give a change to some clients first: a gray release",
      .details =
          "A branch overrides keys of a namespace, its parent, for the clients that its rules\n"
          "pick. Edit, publish and roll it back with the usual commands, as TARGET@BRANCH.",
      .subcommands = {
          {.name = "create",
           .summary = "Start a branch, with no overrides and no rules",
           .examples = {"serin branch create shop/dev", "serin branch create shop/dev new-pool"},
           .parameters =
               {parent, Optional(Positional(
                            "NAME", "The branch's name; an unnamed branch is addressed as @gray"))},
           .run = CreateBranch},
          {.name = "list",
           .summary = "List a namespace's branches",
           .examples = {"serin branch list shop/dev"},
           .parameters = {parent, Flag("--all", "Include promoted and abandoned branches")},
           .run = ListBranches},
          {.name = "show",
           .summary = "Show a branch",
           .examples = {"serin branch show shop/dev@gray"},
           .parameters = {BranchParameter()},
           .run = ShowBranch},
          Guarded(
              {.name = "rules",
               .summary = "Show or replace the rules that pick a branch's clients",
               .details =
                   "Without options, shows the rules. With options, replaces all of them. A\n"
                   "client gets the branch if it matches any of --percent, --ip, --label and\n"
                   "--client-id.",
               .examples = {"serin branch rules shop/dev@gray --percent 10 --label canary",
                            "serin branch rules shop/dev@gray --clear"},
               .parameters =
                   {BranchParameter(),
                    Option("--percent", "PERCENT",
                           "This percentage of clients; raising it keeps those already picked"),
                    Repeated(Option("--ip", "CIDR", "Clients at this address or in this range")),
                    Repeated(Option("--label", "LABEL", "Clients with this label")),
                    Repeated(Option("--client-id", "ID", "The client with this id")),
                    Option("--app", "APP",
                           "Pick only among this app's clients; with no other rule, all of them"),
                    Flag("--clear", "Take every client off the branch"),
                    Flag("--force",
                         "Even if its secrets lock out live clients that have no access key"),
                    Option("--etag", "ETAG",
                           "Fail if the rules have changed since `branch show` printed this etag")},
               .conflicts = {{"--clear", "--percent"},
                             {"--clear", "--ip"},
                             {"--clear", "--label"},
                             {"--clear", "--client-id"},
                             {"--clear", "--app"}},
               .run = ShowOrSetRules}),
          Guarded({.name = "promote",
                   .summary =
                       "Release a branch's published changes to every client, and end the branch",
                   .details =
                       "On a terminal, shows the change, asks, and promotes only what it showed.",
                   .examples = {"serin branch promote shop/dev@gray -m \"held for a day\""},
                   .parameters = Arrival::WithOptions(
                       {BranchParameter(), MessageOption(),
                        Flag("--force",
                             "Even if the parent has since changed the same keys, or clients are "
                             "locked out"),
                        NumberOption("--release", "Fail unless the branch is at this release"),
                        DryRunFlag(), YesFlag()}),
                   .run = PromoteBranch},
                  Revertible::kYes),
          {.name = "abandon",
           .summary = "End a branch, and return its clients to the parent",
           .examples = {"serin branch abandon shop/dev@gray"},
           .parameters = {BranchParameter(), YesFlag()},
           .run = AbandonBranch},
      }};
}

}  // namespace serin::cli
