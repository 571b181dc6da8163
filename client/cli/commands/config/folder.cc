// Drafts as a folder of files, which can be kept in git.

#include "client/cli/commands/config/folder.h"

#include <fstream>
#include <set>

#include "absl/strings/str_replace.h"
#include "nlohmann/json.hpp"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/input/draft_folder.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/quote.h"

namespace serin::cli {
namespace {

absl::Status WriteDraftFile(const std::filesystem::path& path, const std::string& text) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (error) return files::FileError(error.value(), "create", path.parent_path());
  // A link is replaced, and what it leads to is left alone.
  if (std::filesystem::is_symlink(path, error)) std::filesystem::remove(path, error);
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  return file ? absl::OkStatus() : files::FileError(errno, "write", path);
}

absl::StatusOr<std::vector<ResourceName>> NamespacesIn(const Portal& portal, const Scope& scope) {
  std::vector<v1::App> apps(1);
  apps.front().set_name(ResourceName{.app = scope.app}.str());
  if (scope.app.empty()) {
    ASSIGN_OR_RETURN(apps, portal.List(v1::ListAppsRequest(), &v1::ListAppsResponse::apps));
  }
  std::vector<ResourceName> names;
  for (const v1::App& app : apps) {
    v1::ListNamespacesRequest request;
    request.set_parent(app.name());
    ASSIGN_OR_RETURN(const auto namespaces,
                     portal.List(request, &v1::ListNamespacesResponse::namespaces));
    for (const v1::Namespace& ns : namespaces) {
      ASSIGN_OR_RETURN(ResourceName name, ResourceName::Parse(ns.name()));
      if (scope.Covers(Scope::Of(name))) names.push_back(std::move(name));
    }
  }
  return names;
}

// Git on Windows turns LF into CRLF.
bool SameButForLineEnds(const std::string& a, const std::string& b) {
  return absl::StrReplaceAll(a, {{"\r\n", "\n"}}) == absl::StrReplaceAll(b, {{"\r\n", "\n"}});
}

struct PlannedImport {
  v1::ImportDraftRequest request;
  v1::DraftUpdate update;
};

// Unset if the draft matches the file.
absl::StatusOr<std::optional<PlannedImport>> PlanImport(const Portal& portal, const DraftFile& file,
                                                        const std::string& encoding) {
  PlannedImport planned;
  v1::ImportDraftRequest& request = planned.request;
  request.set_name(file.ns.str());
  request.set_file_name(std::filesystem::path(file.path).filename());
  ASSIGN_OR_RETURN(*request.mutable_text(), ReadTextFile(file.path, encoding));
  const auto draft = portal.Get<v1::ExportDraftRequest, v1::ExportDraftResponse>(request.name());
  if (draft.ok() && SameButForLineEnds(draft->text(), request.text())) return std::nullopt;
  request.set_allow_missing(!draft.ok());
  if (draft.ok()) request.set_etag(draft->etag());
  absl::StatusOr<v1::DraftUpdate> update = portal.DryRun<v1::DraftUpdate>(request);
  RETURN_IF_ERROR(Prefixed(files::QuotePath(file.path), update.status()));
  if (!update->changed() && !update->created()) return std::nullopt;
  planned.update = *std::move(update);
  return planned;
}

void ShowPlanned(const v1::DraftUpdate& update, Output& output, Invocation& run) {
  const std::string target = DisplayName(update.name());
  const char* what =
      update.changes().ByteSizeLong() == 0 ? ": change comments or order" : ": change the draft";
  output.Print(WithKeyChanges(target + (update.created() ? ": create the namespace" : what),
                              update.changes()));
  for (const std::string& warning : update.warnings()) run.Warn(target, ": ", warning);
}

absl::Status ApplyFolder(Invocation& run) {
  const Arguments& args = run.args();
  const bool is_dry = args.Has("--dry-run");
  ASSIGN_OR_RETURN(const DraftFolder folder, DraftFolder::Scan(args.Text("DIR")));
  if (!folder.others.empty())
    run.Warn("these are no drafts, and are left out: ", QuoteSome(folder.others));
  if (folder.files.empty()) {
    return Error(reasons::kNotFound, files::QuotePath(args.Text("DIR")),
                 " has no file like APP/ENV/default/application.properties; `serin export --all` "
                 "writes such a folder");
  }
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  std::vector<PlannedImport> plan;
  for (const DraftFile& file : folder.files) {
    auto planned = PlanImport(portal, file, args.Text("--encoding"));
    RETURN_IF_ERROR(Prefixed("nothing was changed", planned.status()));
    if (std::optional<PlannedImport>& one = *planned) plan.push_back(*std::move(one));
  }
  for (const PlannedImport& planned : plan)
    ShowPlanned(planned.update, is_dry && !run.json() ? run.out() : run.err(), run);
  if (!is_dry && !plan.empty() && run.ShouldConfirm())
    RETURN_IF_ERROR(Invocation::Confirm("Make these changes?"));

  std::vector<v1::DraftUpdate> updates;
  for (PlannedImport& planned : plan) {
    if (!is_dry) {
      const auto update = portal.Call<v1::DraftUpdate>(planned.request);
      RETURN_IF_ERROR(
          Prefixed(absl::StrCat("stopped after ", updates.size(), " of ", plan.size(), " drafts"),
                   update.status()));
      planned.update = *update;
    }
    updates.push_back(planned.update);
  }
  if (run.json()) {
    run.ReportJson(ToJsonArray(updates));
  } else if (plan.empty()) {
    run.out().Print("The drafts match the folder.");
  } else {
    run.out().Print(absl::StrCat(is_dry ? "Would change " : "Changed ", plan.size(), " of ",
                                 folder.files.size(), " drafts. Nothing is published."));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ExportFolder(Invocation& run) {
  const std::filesystem::path folder = run.args().Text("--all");
  ASSIGN_OR_RETURN(const Scope scope, ScopeOf(run.args(), "TARGET"));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const std::vector<ResourceName> names, NamespacesIn(portal, scope));
  if (names.empty()) return Error(reasons::kNotFound, "you have no namespace in ", scope.target());
  std::set<std::string> written;
  nlohmann::json paths = nlohmann::json::array();
  for (const ResourceName& name : names) {
    ASSIGN_OR_RETURN(const auto draft,
                     (portal.Get<v1::ExportDraftRequest, v1::ExportDraftResponse>(name.str())));
    RETURN_IF_ERROR(WriteDraftFile(FileOfDraft(folder, name), draft.text()));
    written.insert(name.key());
    paths.push_back(FileOfDraft("", name));
  }
  std::vector<std::string> stale;
  for (const DraftFile& file : DraftFolder::Scan(folder).value_or(DraftFolder()).files) {
    if (scope.Covers(Scope::Of(file.ns)) && !written.contains(file.ns.key()))
      stale.push_back(file.path);
  }
  if (!stale.empty())
    run.Warn("these are of no namespace that you can see, and stay: ", QuoteSome(stale));
  run.ReportJsonOr(paths.dump(), absl::StrCat("Drafts written to ", files::QuotePath(folder), ": ",
                                              names.size(), "."));
  return absl::OkStatus();
}

Command ApplyCommand() {
  return {
      .name = "apply",
      .summary = "Make drafts match a folder of files",
      .details =
          "The files are DIR/APP/ENV/CLUSTER/NAMESPACE, as `serin export --all` writes them.\n"
          "Checks them all and shows the plan before it changes any draft. Creates missing\n"
          "namespaces, leaves alone those that have no file, and publishes nothing. A secret that\n"
          "is hidden in a file keeps its value.",
      .examples = {"serin apply config --dry-run", "serin apply config"},
      .parameters = {PathPositional("DIR", "The folder"), EncodingOption(), DryRunFlag(),
                     YesFlag()},
      .run = ApplyFolder};
}

}  // namespace serin::cli
