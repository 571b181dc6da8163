#include <set>

#include "absl/strings/match.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/config/folder.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/import_target.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/target.h"
#include "client/cli/output/values.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/formats/text.h"
#include "common/model/limits.h"
#include "serin/v1/drafts.pb.h"

namespace serin::cli {
namespace {

absl::Status ApplyEdits(const ResourceName& target, v1::EditDraftRequest request, Invocation& run) {
  request.set_name(target.str());
  request.set_etag(run.args().Text("--etag"));
  request.set_profile(run.args().Text("--profile"));
  ASSIGN_OR_RETURN(const auto update, run.Call<v1::DraftUpdate>(request));
  ReportDraftUpdate(update, /*dry_run=*/false, run);
  SuggestPublishing(target, update, run);
  return absl::OkStatus();
}

absl::Status SetKeys(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(args));
  v1::EditDraftRequest request;
  for (const std::string& pair : args.All("KEY=VALUE")) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      return Error(reasons::kInvalidField, Quote(pair),
                   " has no \"=\": write KEY=VALUE, in quotes if it has spaces");
    }
    v1::Edit::Set& set = *request.add_edits()->mutable_set();
    set.set_key(pair.substr(0, equals));
    set.set_value(pair.substr(equals + 1));
    set.set_as_text(args.Has("--text"));
    if (args.Has("--comment")) set.set_comment(args.Text("--comment"));
  }
  return ApplyEdits(target, request, run);
}

absl::Status UnsetKeys(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(run.args()));
  const bool inherit = run.args().Has("--inherit");
  v1::EditDraftRequest request;
  for (const std::string& key : run.args().All("KEY")) {
    if (inherit) {
      request.add_edits()->set_inherit(key);
    } else {
      request.add_edits()->set_unset(key);
    }
  }
  RETURN_IF_ERROR(ApplyEdits(target, request, run));
  if (!target.branch.empty() && !inherit) {
    run.Note("The branch hides the parent's value too; --inherit gives its clients that value.");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ReadImportedText(const std::string& file, const std::string& encoding) {
  const absl::StatusOr<std::string> bytes = ReadFile(file, limits::kMessageBytes);
  // A file may exceed a namespace's limit by its escapes, but by no more than this.
  if (HasReason(bytes.status(), reasons::kLimitExceeded)) {
    return limits::CheckNamespaceSize(0, limits::kMessageBytes);
  }
  RETURN_IF_ERROR(bytes.status());
  return DecodeText(*bytes, encoding);
}

absl::Status CheckUnambiguous(const Portal& portal, const ImportTarget& target) {
  if (!target.alternative) return absl::OkStatus();
  const absl::Status found =
      portal.Get<v1::GetNamespaceRequest, v1::Namespace>(target.alternative->Namespace().str())
          .status();
  // A namespace that the caller may not see is not one that they could have meant.
  if (absl::IsNotFound(found) || absl::IsPermissionDenied(found)) return absl::OkStatus();
  RETURN_IF_ERROR(found);
  return Error(reasons::kInvalidField,
               "there is a namespace of the file's name, so say which you mean: ",
               target.alternative->target(), " or ", target.name.target());
}

// Spring keeps a profile's file apart from the base file, but here both go to one namespace.
void NoteFileOfProfile(const ImportTarget& target, const std::string& file, Invocation& run) {
  if (!target.alternative || !absl::EndsWithIgnoreCase(file, ".properties")) return;
  const ResourceName apart = target.alternative->Namespace();
  const auto is_profile_of = [&apart](const Id& base) {
    return apart.ns.key().starts_with(base.key() + "-");
  };
  if (!is_profile_of(apart.app) && !is_profile_of(DefaultNamespace())) return;
  run.Note("note: no namespace was named, so this file goes to ", target.name.target(),
           ", over the values there. To keep a profile's file apart, run `serin namespace create ",
           apart.app.str(), " ", apart.ns.str(), "` and import it into ", apart.target(),
           " instead");
}

absl::Status ImportFile(Invocation& run) {
  const Arguments& args = run.args();
  const std::string file = args.Text("FILE");
  const std::string file_name = FileTitle(file);
  ASSIGN_OR_RETURN(const ImportTarget target, ChooseImportTarget(args.Text("TARGET"), file));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const absl::StatusOr<std::string> text = ReadImportedText(file, args.Text("--encoding"));
  RETURN_IF_ERROR(Prefixed(file_name, text.status()));
  RETURN_IF_ERROR(
      Prefixed(absl::StrCat("cannot import ", file_name), CheckUnambiguous(portal, target)));

  v1::ImportDraftRequest request;
  request.set_name(target.name.str());
  request.set_text(*text);
  request.set_merge(args.Has("--merge"));
  request.set_whole_file(args.Has("--whole-file"));
  if (file != "-") request.set_file_name(file.substr(file.rfind('/') + 1));
  request.set_allow_missing(target.may_create);
  request.set_etag(args.Text("--etag"));
  request.set_validate_only(args.Has("--dry-run"));
  const auto update = portal.Call<v1::DraftUpdate>(request);
  RETURN_IF_ERROR(Prefixed(absl::StrCat("cannot import ", file_name), update.status()));
  ReportDraftUpdate(*update, request.validate_only(), run);
  NoteFileOfProfile(target, file, run);
  if (!request.validate_only()) SuggestPublishing(target.name, *update, run);
  return absl::OkStatus();
}

absl::StatusOr<v1::ExportDraftResponse> ExportRelease(const Portal& portal,
                                                      const ResourceName& name, Invocation& run) {
  ASSIGN_OR_RETURN(const auto release, portal.Get<v1::GetReleaseRequest, v1::Release>(name.str()));
  ASSIGN_OR_RETURN(const auto ns,
                   portal.Get<v1::GetNamespaceRequest, v1::Namespace>(name.Namespace().str()));
  KeyValues values;
  std::vector<std::string> deleted;
  for (const v1::Release::Entry& entry : release.entries()) {
    if (entry.deleted()) {
      deleted.push_back(entry.key());
    } else {
      values.emplace_back(entry.key(), entry.value());
    }
  }
  if (!deleted.empty()) run.Warn("a file cannot say that the branch deletes ", QuoteSome(deleted));
  v1::ExportDraftResponse file;
  file.set_format(ns.format());
  file.set_text(AsFile(FromProto(ns.format()), values));
  return file;
}

absl::Status ExportFile(Invocation& run) {
  if (run.args().Has("--all")) return ExportFolder(run);
  if (!run.args().Has("TARGET"))
    return Error(reasons::kInvalidField, "give a TARGET, or --all DIR");
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const int64_t release = run.args().Number("--release");
  ASSIGN_OR_RETURN(const v1::ExportDraftResponse file,
                   release == 0
                       ? portal.Get<v1::ExportDraftRequest, v1::ExportDraftResponse>(target.str())
                       : ExportRelease(portal, target.WithRelease(release), run));
  run.ReportFile(file, file.text());
  return absl::OkStatus();
}

absl::Status SplitIntoKeys(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(run.args()));
  v1::SplitDraftRequest request;
  request.set_name(target.str());
  request.set_etag(run.args().Text("--etag"));
  request.set_validate_only(run.args().Has("--dry-run"));
  ASSIGN_OR_RETURN(const auto update, run.Call<v1::DraftUpdate>(request));
  ReportDraftUpdate(update, request.validate_only(), run);
  if (update.changed() && !request.validate_only())
    run.Advise("It takes effect with `serin publish ", ShortTarget(target), "`.");
  return absl::OkStatus();
}

absl::Status DiscardEdits(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  v1::DiscardDraftRequest request;
  request.set_name(target.str());
  request.set_etag(run.args().Text("--etag"));
  if (run.ShouldConfirm()) {
    ASSIGN_OR_RETURN(const v1::DiffResponse diff, FetchDiff(portal, target.str()));
    const std::set<std::string> edited(diff.edited_keys().begin(), diff.edited_keys().end());
    v1::DiffResponse edits;
    edits.set_format(diff.format());
    *edits.mutable_key_changes() = diff.key_changes();
    for (const v1::DiffResponse::Change& change : diff.changes()) {
      if (edited.contains(change.key())) *edits.add_changes() = change;
    }
    if (request.etag().empty()) request.set_etag(diff.etag());
    ASSIGN_OR_RETURN(const auto preview, portal.DryRun<v1::DraftUpdate>(request));
    if (preview.changed()) {
      run.err().Print(DiffLines(edits));
      if (edits.changes().empty()) run.Note("No value that clients would see differs.");
      RETURN_IF_ERROR(Invocation::Confirm("Discard these edits to " + ShortTarget(target) + "?"));
    }
  }
  ASSIGN_OR_RETURN(const auto update, portal.Call<v1::DraftUpdate>(request));
  ReportDraftUpdate(update, /*dry_run=*/false, run);
  return absl::OkStatus();
}

}  // namespace

std::vector<Command> DraftCommands() {
  const Parameter profile = Option("--profile", "NAME", "Edit the section of this Spring profile");
  return {
      {.name = "import",
       .summary = "Replace a draft with a file",
       .details =
           "If TARGET names no namespace, a .yaml, .yml, .json, .xml or .txt file goes to the\n"
           "namespace with the file's name, which is created if need be. Any other file is read\n"
           "as properties, into `application`. A file whose extension does not fit the\n"
           "namespace's format is refused; pipe it in to import it anyway. On a branch, keys with\n"
           "the parent's value stay inherited. dotenv, TOML, INI and HCL are refused, except by a\n"
           "namespace whose name ends in .txt.",
       .examples = {"serin import shop/dev app.properties", "serin import shop/dev application.yml",
                    "serin import shop/dev old.properties --encoding latin1 --merge"},
       .parameters = {TargetParameter(), PathPositional("FILE", "A file, or - for standard input"),
                      Flag("--merge", "Keep the draft's keys that the file lacks"),
                      Flag("--whole-file",
                           "Have a branch or an override hide all of the YAML or JSON under it"),
                      EncodingOption(), DraftEtagOption(), DryRunFlag()},
       .run = ImportFile},
      {.name = "export",
       .summary = "Print a draft or a release as a file, or write all drafts to a folder",
       .details =
           "A release has no comments in a properties namespace. --all writes each draft that you\n"
           "may see as DIR/APP/ENV/CLUSTER/NAMESPACE, with secrets hidden, and deletes no file.\n"
           "TARGET then limits which drafts, and any part of it may be *.",
       .examples = {"serin export shop/dev > app.properties", "serin export shop/dev --release 3",
                    "serin export --all config shop"},
       .parameters = {Optional(TargetParameter()),
                      NumberOption("--release", "Print this release instead of the draft"),
                      PathOption(
                          "--all", "DIR",
                          "Write every draft under DIR, in the layout that `serin apply` reads")},
       .conflicts = {{"--all", "--release"}},
       .run = ExportFile},
      {.name = "set",
       .summary = "Set keys in a draft",
       .details =
           "Sets all the keys or none. Clients see them after `serin publish`. Put -- before a\n"
           "key that starts with a dash. In YAML and JSON a key is a path, and only its own text\n"
           "changes.",
       .examples = {"serin set shop/dev timeout=30 pool=8", "serin set shop/dev@gray timeout=5",
                    "serin set shop/dev/default/application.yml 'db.hosts[0].port=5433'"},
       .parameters =
           {TargetParameter(),
            Repeated(Positional("KEY=VALUE",
                                "The value is everything after the first =, with no escapes")),
            TextOption("--comment", "In properties, a comment to store with each key"),
            Flag("--text", "In YAML and JSON, quote what would be a number, a boolean or a list"),
            profile, DraftEtagOption()},
       .run = SetKeys},
      {.name = "unset",
       .summary = "Remove keys from a draft",
       .details =
           "Removes all the keys or none. On a branch, this hides the parent's value too, unless\n"
           "you give --inherit. An override's clients get the public namespace's value.",
       .examples = {"serin unset shop/dev pool", "serin unset shop/dev@gray timeout --inherit"},
       .parameters = {TargetParameter(), Repeated(Positional("KEY", "A key to remove")),
                      Flag("--inherit", "On a branch, give its clients the parent's value again"),
                      profile, DraftEtagOption()},
       .run = UnsetKeys},
      {.name = "split",
       .summary = "Turn a branch's or an override's whole YAML or JSON file into keys",
       .details =
           "Keeps the keys in which the draft differs from the file that it was made over. Once\n"
           "that is published, all other keys follow the parent or the public namespace.",
       .examples = {"serin split shop/prod/default/application.yml@gray"},
       .parameters = {TargetParameter(), DraftEtagOption(), DryRunFlag()},
       .run = SplitIntoKeys},
      {.name = "discard",
       .summary = "Drop a draft's unpublished edits, so that it matches the current release",
       .examples = {"serin discard shop/dev"},
       .parameters = {TargetParameter(), DraftEtagOption(), YesFlag()},
       .run = DiscardEdits},
  };
}

}  // namespace serin::cli
