#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "common/base/quote.h"
#include "serin/v1/search.pb.h"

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
  if (diff.changes().empty()) {
    run.Advise("No differences.");
  } else if (from == 0 && to == 0) {
    run.Advise("To publish exactly this: serin publish ", ShortTarget(target), " --etag ",
               diff.etag());
  }
  return absl::OkStatus();
}

// "publish", "rollback to 3" or "promote @gray".
std::string OriginOf(const v1::Release& release) {
  std::string kind = EnumWord(release.kind());
  const absl::StatusOr<ResourceName> source = ResourceName::Parse(release.source());
  if (!source.ok()) return kind;
  if (release.kind() == v1::Release::KIND_ROLLBACK) {
    return absl::StrCat(kind, " to ", source->release);
  }
  return absl::StrCat(kind, " @", source->branch.str());
}

absl::Status ShowRelease(const ResourceName& name, Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto release, portal.Get<v1::GetReleaseRequest, v1::Release>(name.str()));
  if (run.json()) {
    run.ReportJson(ToJson(release));
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const v1::DiffResponse diff, FetchDiff(portal, release.name()));
  std::vector<Row> rows{{"Release:", absl::StrCat(release.number())},
                        {"Kind:", OriginOf(release)},
                        {"Author:", UserText(release.author(), release.on_behalf_of())},
                        {"Time:", TimeText(release.create_time())},
                        {"Message:", release.message()}};
  if (!release.change_request().empty())
    rows.push_back({"Request:", LastId(release.change_request())});
  rows.emplace_back();
  run.out().Print(Tabulate(rows));
  run.out().Print(DiffLines(diff));
  for (const std::string& warning : diff.warnings()) run.Warn(warning);
  return absl::OkStatus();
}

absl::Status ShowKeyHistory(const ResourceName& target, Invocation& run) {
  v1::ListKeyChangesRequest request;
  request.set_parent(target.str());
  request.set_key(run.args().Text("--key"));
  return run.ListAndReport(
      request, &v1::ListKeyChangesResponse::changes,
      {"RELEASE", "TIME", "EDITOR", "PUBLISHER", "VALUE", "MESSAGE"},
      [](const v1::ListKeyChangesResponse::Change& change) -> Row {
        return {LastId(change.release()) + (change.or_earlier() ? " or earlier" : ""),
                TimeText(change.time()),
                change.editor().empty() ? "-" : DisplayName(change.editor()),
                DisplayName(change.publisher()),
                change.has_value() ? Quote(change.value(), change.value().size()) : "removed",
                change.message()};
      },
      LimitOf(run.args()));
}

absl::Status ShowHistory(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(args));
  if (args.Has("--release")) return ShowRelease(target.WithRelease(args.Number("--release")), run);
  if (args.Has("--key")) return ShowKeyHistory(target, run);
  v1::ListReleasesRequest request;
  request.set_parent(target.str());
  return run.ListAndReport(
      request, &v1::ListReleasesResponse::releases,
      {"RELEASE", "TIME", "AUTHOR", "KIND", "MESSAGE"},
      [](const v1::Release& release) -> Row {
        return {absl::StrCat(release.number()), TimeText(release.create_time()),
                UserText(release.author(), release.on_behalf_of()), OriginOf(release),
                release.message()};
      },
      LimitOf(args));
}

}  // namespace

std::vector<Command> HistoryCommands() {
  return {
      {.name = "diff",
       .summary = "Show what a publish would change, or compare releases",
       .details =
           "For a draft, also prints its etag. Give that to `serin publish --etag` to publish\n"
           "exactly what was reviewed.",
       .examples = {"serin diff shop/dev", "serin diff shop/dev --from 2 --to 5"},
       .parameters =
           {TargetParameter(),
            NumberOption(
                "--from",
                "The release to compare from; by default the current one, or the one before --to"),
            NumberOption("--to", "The release to compare to; by default the draft")},
       .run = ShowDiff},
      {.name = "history",
       .summary = "List releases, newest first, or show one",
       .examples = {"serin history shop/dev", "serin history shop/dev --release 3",
                    "serin history shop/dev --key timeout"},
       .parameters = {TargetParameter(),
                      NumberOption("--release", "Show this release and what it changed"),
                      Option("--key", "KEY", "List the changes to this key, and who made them"),
                      LimitOption("List only the newest N")},
       .conflicts = {{"--release", "--limit"}, {"--release", "--key"}},
       .run = ShowHistory},
  };
}

}  // namespace serin::cli
