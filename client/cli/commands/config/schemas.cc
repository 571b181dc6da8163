#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/target.h"
#include "client/cli/output/table.h"
#include "common/base/error.h"
#include "serin/v1/schemas.pb.h"

namespace serin::cli {
namespace {

std::string SchemaTitle(const ResourceName& name) {
  return absl::StrCat("the schema of ", name.ns.str(), " in ", name.app.str());
}

absl::Status SetSchema(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName name, DefinitionOf(args));
  v1::SetSchemaRequest request;
  request.set_name(name.str());
  request.set_validate_only(args.Has("--dry-run"));
  ASSIGN_OR_RETURN(*request.mutable_text(),
                   ReadTextFile(args.Text("FILE"), args.Text("--encoding")));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const auto schema = portal.Call<v1::Schema>(request);
  RETURN_IF_ERROR(Prefixed("cannot use " + FileTitle(args.Text("FILE")), schema.status()));
  run.Report(*schema,
             absl::StrCat(request.validate_only() ? "Would set " : "Set ", SchemaTitle(name), "."));
  for (const std::string& warning : schema->warnings()) run.Warn(warning);
  return absl::OkStatus();
}

absl::Status ShowSchema(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, DefinitionOf(run.args()));
  ASSIGN_OR_RETURN(const auto schema, run.Get<v1::GetSchemaRequest, v1::Schema>(name.str()));
  run.ReportFile(schema, schema.text());
  return absl::OkStatus();
}

absl::Status DeleteSchema(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, DefinitionOf(run.args()));
  return Delete<v1::DeleteSchemaRequest>(run, name.str(), SchemaTitle(name), "");
}

absl::Status CheckDraftAgainstSchema(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(run.args()));
  ASSIGN_OR_RETURN(const auto checked,
                   run.Get<v1::CheckDraftRequest, v1::CheckDraftResponse>(target.str()));
  if (!checked.has_schema()) {
    return Error(reasons::kNotFound, ShortTarget(target), " has no schema to check it against");
  }
  if (checked.violations().empty()) {
    run.Report(checked, "The draft of " + ShortTarget(target) + " fits its schema.");
    return absl::OkStatus();
  }
  std::vector<Row> rows{{"CLIENTS OF", "KEY", "RULE"}};
  for (const v1::CheckDraftResponse::Violation& violation : checked.violations()) {
    rows.push_back(
        {DisplayName(violation.target()), OrDash(violation.key()),
         absl::StrCat(violation.rule(), violation.when().empty() ? "" : ", ", violation.when())});
  }
  run.Report(checked, Tabulate(rows));
  return absl::FailedPreconditionError("the draft of " + ShortTarget(target) +
                                       " breaks its schema");
}

}  // namespace

Command SchemaCommand() {
  const Parameter app = Positional("APP", "The app that defines the namespace");
  const Parameter ns = Positional("NAMESPACE", "The namespace's name, such as `application`");
  return {
      .name = "schema",
      .summary = "Validate a namespace against a JSON Schema, in every environment",
      .subcommands = {
          {.name = "set",
           .summary = "Set the schema that a namespace's releases must satisfy",
           .examples = {"serin schema set shop application schema.json"},
           .parameters = {app, ns, PathPositional("FILE", "JSON or YAML, or - for standard input"),
                          EncodingOption(), DryRunFlag()},
           .run = SetSchema},
          {.name = "show",
           .summary = "Print a namespace's schema",
           .examples = {"serin schema show shop application"},
           .parameters = {app, ns},
           .run = ShowSchema},
          {.name = "check",
           .summary = "List the schema rules that publishing a draft would violate",
           .examples = {"serin schema check shop/prod"},
           .parameters = {TargetParameter()},
           .run = CheckDraftAgainstSchema},
          {.name = "delete",
           .summary = "Delete a namespace's schema",
           .examples = {"serin schema delete shop application"},
           .parameters = {app, ns, YesFlag()},
           .run = DeleteSchema},
      }};
}

}  // namespace serin::cli
