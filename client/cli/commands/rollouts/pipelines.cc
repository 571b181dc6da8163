#include <filesystem>

#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/plan_options.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "serin/v1/pipelines.pb.h"

namespace serin::cli {
namespace {

absl::StatusOr<ResourceName> PipelineNamed(const Arguments& args, const std::string& id) {
  ResourceName name;
  ASSIGN_OR_RETURN(name.app, OwnerOf(args));
  ASSIGN_OR_RETURN(name.pipeline, Id::Parse(IdKind::kPipeline, id));
  return name;
}

absl::StatusOr<std::string> IdToSaveAs(const Arguments& args) {
  if (args.Has("NAME")) return args.Text("NAME");
  if (args.Text("FILE") == "-") {
    return Error(reasons::kInvalidField, "a pipeline from standard input needs a NAME after the -");
  }
  std::string stem = std::filesystem::path(args.Text("FILE")).stem();
  const absl::Status valid = Id::Parse(IdKind::kPipeline, stem).status();
  if (valid.ok()) return stem;
  return Error(reasons::kInvalidName, valid.message(), "; give a NAME after the file");
}

std::string PipelineTitle(const ResourceName& name) {
  if (name.app.empty()) return "shared pipeline " + name.pipeline.str();
  return absl::StrCat("pipeline ", name.pipeline.str(), " of ", name.app.str());
}

absl::Status SavePipeline(Invocation& run) {
  const Arguments& args = run.args();
  const std::string file = args.Text("FILE");
  ASSIGN_OR_RETURN(const std::string id, IdToSaveAs(args));
  ASSIGN_OR_RETURN(const ResourceName name, PipelineNamed(args, id));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  v1::SavePipelineRequest request;
  request.set_name(name.str());
  request.set_validate_only(args.Has("--dry-run"));
  ASSIGN_OR_RETURN(*request.mutable_source(), ReadPipelineFile(file, args));
  const auto saved = portal.Call<v1::Pipeline>(request);
  RETURN_IF_ERROR(Prefixed("cannot save " + FileTitle(file), saved.status()));
  run.Report(*saved, absl::StrCat(request.validate_only() ? "It is valid, and would be version "
                                                          : "Saved as version ",
                                  saved->version(), " of ", PipelineTitle(name), "."));
  return absl::OkStatus();
}

template <typename Request>
absl::Status ReportPipelines(const Request& request, Invocation& run) {
  return run.ListAndReport(request, &v1::ListPipelinesResponse::pipelines,
                           {"PIPELINE", "VERSION", "SAVED", "AUTHOR", "DESCRIPTION"},
                           [](const v1::Pipeline& pipeline) -> Row {
                             return {LastId(pipeline.name()), absl::StrCat(pipeline.version()),
                                     TimeText(pipeline.create_time()),
                                     DisplayName(pipeline.author()), pipeline.description()};
                           });
}

absl::Status ListPipelines(Invocation& run) {
  v1::ListPipelinesRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), OwnerAsParent(run.args()));
  return ReportPipelines(request, run);
}

absl::Status ListPipelineVersions(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, PipelineNamed(run.args(), run.args().Text("NAME")));
  v1::ListPipelineVersionsRequest request;
  request.set_name(name.str());
  return ReportPipelines(request, run);
}

absl::Status ShowPipeline(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, PipelineNamed(run.args(), run.args().Text("NAME")));
  v1::GetPipelineRequest request;
  request.set_name(name.str());
  request.set_version(run.args().Number("--version"));
  ASSIGN_OR_RETURN(const auto pipeline, run.Call<v1::Pipeline>(request));
  run.ReportFile(pipeline, pipeline.source().text());
  return absl::OkStatus();
}

absl::Status DeletePipeline(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, PipelineNamed(run.args(), run.args().Text("NAME")));
  return Delete<v1::DeletePipelineRequest>(run, name.str(), PipelineTitle(name),
                                           ", with all its versions");
}

}  // namespace

Command PipelineCommand() {
  const Parameter app =
      Positional("APP", "The app that owns the pipeline, or '*' for one that all apps share");
  const Parameter name = Positional("NAME", "The pipeline's name");
  return {
      .name = "pipeline",
      .summary = "Manage pipelines: stored definitions of a rollout's stages",
      .details = "Run one with `serin rollout start TARGET --pipeline NAME`.",
      .subcommands = {
          {.name = "save",
           .summary = "Check a pipeline, and store it as the next version if it has changed",
           .details = "For a pipeline to start from, run `serin rollout start TARGET --dry-run`.",
           .examples = {"serin pipeline save shop careful.yaml",
                        "serin pipeline save shop new.json careful --dry-run"},
           .parameters =
               {app, PathPositional("FILE", "YAML, or JSON if .json; - is standard input"),
                Optional(Positional(
                    "NAME", "The pipeline's name; by default the file's, without its extension")),
                EncodingOption(), DryRunFlag()},
           .run = SavePipeline},
          {.name = "list",
           .summary = "List an app's pipelines",
           .examples = {"serin pipeline list shop"},
           .parameters = {app},
           .run = ListPipelines},
          {.name = "show",
           .summary = "Print a pipeline as it was saved",
           .examples = {"serin pipeline show shop careful --version 2 > careful.yaml"},
           .parameters = {app, name,
                          NumberOption("--version", "The version to print; by default the latest")},
           .run = ShowPipeline},
          {.name = "history",
           .summary = "List a pipeline's versions, newest first",
           .examples = {"serin pipeline history shop careful"},
           .parameters = {app, name},
           .run = ListPipelineVersions},
          {.name = "delete",
           .summary = "Delete every version of a pipeline; rollouts keep their own copies",
           .examples = {"serin pipeline delete shop careful"},
           .parameters = {app, name, YesFlag()},
           .run = DeletePipeline},
      }};
}

}  // namespace serin::cli
