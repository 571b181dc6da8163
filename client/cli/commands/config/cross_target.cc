#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "serin/v1/search.pb.h"

namespace serin::cli {
namespace {

// A release, or with `draft` the name that stands for the draft.
absl::StatusOr<std::string> SideName(const Portal& portal, const ResourceName& target, bool draft) {
  if (draft) return target.str();
  ASSIGN_OR_RETURN(const auto release,
                   portal.Get<v1::GetReleaseRequest, v1::Release>(target.str()));
  return release.name();
}

absl::Status CompareTargets(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName first, ParseTarget(args.Text("FIRST")));
  ASSIGN_OR_RETURN(const ResourceName second, ParseTarget(args.Text("SECOND")));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const bool drafts = args.Has("--drafts");
  ASSIGN_OR_RETURN(const std::string base, SideName(portal, first, drafts));
  ASSIGN_OR_RETURN(const std::string name, SideName(portal, second, drafts));
  ASSIGN_OR_RETURN(const v1::DiffResponse diff, FetchDiff(portal, name, base));
  const std::string prefix = drafts ? "the draft of " : "";
  // Two environments' files may be laid out quite differently.
  v1::DiffResponse by_key;
  by_key.set_format(v1::FORMAT_PROPERTIES);
  *by_key.mutable_changes() = diff.key_changes();
  std::vector<Line> lines = DiffLines(diff.key_changes().empty() ? diff : by_key);
  if (lines.empty()) {
    run.Advise("No differences.");
  } else {
    lines.insert(lines.begin(), {{"--- " + prefix + DisplayName(base), Colour::kRed},
                                 {"+++ " + prefix + DisplayName(name), Colour::kGreen}});
  }
  run.Report(diff, lines);
  return absl::OkStatus();
}

absl::Status CopyKeys(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName source, ParseTarget(args.Text("SOURCE")));
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(args));
  v1::CopyKeysRequest request;
  request.set_name(target.str());
  request.set_source(source.WithRelease(args.Number("--release")).str());
  request.set_source_draft(args.Has("--draft"));
  for (const std::string& key : args.All("KEY")) request.add_keys(key);
  request.set_etag(args.Text("--etag"));
  request.set_validate_only(args.Has("--dry-run"));
  ASSIGN_OR_RETURN(const auto update, run.Call<v1::DraftUpdate>(request));
  ReportDraftUpdate(update, request.validate_only(), run);
  if (!request.validate_only()) SuggestPublishing(target, update, run);
  return absl::OkStatus();
}

std::string WhereFound(const v1::SearchKeysResponse::Hit& hit) {
  if (hit.in_draft() && hit.in_release()) return "both";
  return hit.in_draft() ? "draft" : "release";
}

std::string PlaceOf(const v1::SearchKeysResponse::Hit& hit) {
  if (hit.line() == 0) return hit.key();
  return absl::StrCat(hit.key() == kContentKey ? "" : hit.key() + ", ", "line ", hit.line());
}

absl::Status SearchKeys(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const Scope scope, ScopeOf(args, "--on"));
  v1::SearchKeysRequest request;
  request.set_scope(scope.str());
  request.set_text(args.Text("TEXT"));
  request.set_keys_only(args.Has("--keys"));
  request.set_values_only(args.Has("--values"));
  return run.ListAndReport(
      request, &v1::SearchKeysResponse::hits, {"TARGET", "KEY", "IN", "VALUE"},
      [](const v1::SearchKeysResponse::Hit& hit) -> Row {
        return {DisplayName(hit.target()), PlaceOf(hit), WhereFound(hit), hit.value()};
      },
      LimitOf(args));
}

}  // namespace

std::vector<Command> CrossTargetCommands() {
  return {
      {.name = "compare",
       .summary = "Show how two targets differ, such as an app in two environments",
       .examples = {"serin compare shop/dev shop/prod"},
       .parameters = {Positional("FIRST", "The target whose lines are marked -"),
                      Positional("SECOND", "The target whose lines are marked +"),
                      Flag("--drafts", "Compare their drafts instead of their current releases")},
       .run = CompareTargets},
      {.name = "copy",
       .summary = "Copy keys, or a file, from one target into another's draft",
       .examples = {"serin copy shop/dev shop/prod timeout pool"},
       .parameters =
           {Positional("SOURCE", "The target to copy from; by default its current release"),
            TargetParameter(),
            Optional(Repeated(Positional(
                "KEY",
                "A key or a path; `content` for a whole YAML or JSON file; none for XML or text"))),
            NumberOption("--release", "Copy from this release of the source"),
            Flag("--draft", "Copy from the source's draft"), DraftEtagOption(), DryRunFlag()},
       .conflicts = {{"--release", "--draft"}},
       .run = CopyKeys},
      {.name = "search",
       .summary = "Find text in the keys and values that you may view",
       .details = "Looks in drafts and current releases. A secret is found only by its key.",
       .examples = {"serin search db.example.com", "serin search timeout --keys --on '*/prod'"},
       .parameters = {Positional("TEXT", "The text to find; not a pattern, and not case-sensitive"),
                      Option("--on", "SCOPE", "APP[/ENV[/CLUSTER[/NAMESPACE]]]; any part may be *"),
                      Flag("--keys", "Only in keys"), Flag("--values", "Only in values"),
                      LimitOption("Show at most N matches")},
       .conflicts = {{"--keys", "--values"}},
       .run = SearchKeys},
  };
}

}  // namespace serin::cli
