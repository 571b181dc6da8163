#include "absl/time/clock.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/model/api/time.h"
#include "serin/v1/retention.pb.h"

namespace serin::cli {
namespace {

using ExportRequest = v1::ExportOldRecordsRequest;

// Nothing is deleted before it is on the disk.
absl::StatusOr<int> ExportAndDelete(const Portal& portal, ExportRequest::Kind kind,
                                    const v1::OldRecords& batch, const std::string& path) {
  std::string lines;
  for (const auto& event : batch.audit_events()) absl::StrAppend(&lines, ToJson(event), "\n");
  for (const auto& release : batch.releases()) absl::StrAppend(&lines, ToJson(release), "\n");
  RETURN_IF_ERROR(files::AppendDurably(path, lines));
  v1::DeleteOldRecordsRequest request;
  request.set_kind(kind);
  *request.mutable_ids() = batch.ids();
  ASSIGN_OR_RETURN(const auto deleted, portal.Call<v1::Deleted>(request));
  return deleted.count();
}

absl::Status SweepStoredValues(const Portal& portal) {
  while (true) {
    ASSIGN_OR_RETURN(const auto deleted, portal.Call<v1::Deleted>(v1::DeleteUnusedValuesRequest()));
    if (deleted.count() == 0) return absl::OkStatus();
  }
}

absl::Status Prune(ExportRequest::Kind kind, absl::string_view noun, Invocation& run) {
  const Arguments& args = run.args();
  const bool dry_run = args.Has("--dry-run");
  const std::string path = args.Text("--export");
  if (path.empty() && !dry_run)
    return Error(reasons::kInvalidField, "give --export FILE, to which they are written first");
  ASSIGN_OR_RETURN(const auto age, DurationOf(args, "--older-than"));
  ExportRequest request;
  request.set_kind(kind);
  request.mutable_end_time()->set_seconds(absl::ToUnixSeconds(absl::Now() - rpc::FromProto(age)));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(auto batch, portal.Call<v1::OldRecords>(request));
  v1::Deleted all;
  if (dry_run) {
    all.set_count(static_cast<int32_t>(batch.total()));
    run.Report(all, absl::StrCat("Would export and delete ", batch.total(), " ", noun, "."));
    return absl::OkStatus();
  }
  if (!batch.ids().empty() && run.ShouldConfirm()) {
    RETURN_IF_ERROR(
        Invocation::Confirm(absl::StrCat("Export and delete ", batch.total(), " ", noun, "?")));
  }
  while (!batch.ids().empty()) {
    ASSIGN_OR_RETURN(const int count, ExportAndDelete(portal, kind, batch, path));
    all.set_count(all.count() + count);
    ASSIGN_OR_RETURN(batch, portal.Call<v1::OldRecords>(request));
  }
  RETURN_IF_ERROR(SweepStoredValues(portal));
  run.Report(all, all.count() == 0 ? absl::StrCat("There are no ", noun, " to delete.")
                                   : absl::StrCat("Exported ", all.count(), " ", noun, " to ",
                                                  files::QuotePath(path), ", and deleted them."));
  return absl::OkStatus();
}

}  // namespace

Command PruneCommand() {
  const std::vector<Parameter> parameters{
      Required(Option("--older-than", "DURATION", "How old they must be; at least 7d")),
      PathOption("--export", "FILE",
                 "The file to append them to first, as JSON lines; required unless --dry-run"),
      DryRunFlag(), YesFlag()};
  return {.name = "prune",
          .summary = "Export old audit events or releases, and delete them",
          .details = "Serin never deletes either by itself. Secrets are hidden in the export.",
          .subcommands = {
              {.name = "audit",
               .summary = "Export and delete old audit events",
               .examples = {"serin prune audit --older-than 365d --export audit.jsonl"},
               .parameters = parameters,
               .run =
                   [](Invocation& run) {
                     return Prune(ExportRequest::KIND_AUDIT_EVENTS, "audit events", run);
                   }},
              {.name = "releases",
               .summary = "Export and delete old releases",
               .details =
                   "Each namespace keeps its last 10 releases, the release before each of those,\n"
                   "and any release that a branch builds on.",
               .examples = {"serin prune releases --older-than 90d --export releases.jsonl"},
               .parameters = parameters,
               .run =
                   [](Invocation& run) {
                     return Prune(ExportRequest::KIND_RELEASES, "releases", run);
                   }},
          }};
}

}  // namespace serin::cli
