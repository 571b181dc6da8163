#include <unistd.h>

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/config/app_access.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/quote.h"
#include "serin/v1/keys.pb.h"

namespace serin::cli {
namespace {

absl::StatusOr<ResourceName> KeyNameOf(const Arguments& args) {
  ASSIGN_OR_RETURN(ResourceName name, AppEnvironmentOf(args));
  ASSIGN_OR_RETURN(name.access_key, Id::Parse(IdKind::kAccessKey, args.Text("ID")));
  return name;
}

absl::StatusOr<v1::AccessKey> KeyFields(const Arguments& args) {
  v1::AccessKey key;
  key.set_description(args.Text("--description"));
  if (!args.Has("--mode")) return key;
  v1::AccessKey::Mode mode = v1::AccessKey::MODE_UNSPECIFIED;
  v1::AccessKey::Mode_Parse("MODE_" + absl::AsciiStrToUpper(args.Text("--mode")), &mode);
  if (mode == v1::AccessKey::MODE_UNSPECIFIED) {
    return Error(reasons::kInvalidField, Quote(args.Text("--mode")),
                 " is not a mode: write enforce, observe or disabled");
  }
  key.set_mode(mode);
  return key;
}

std::string KeyIdText(const v1::AccessKey& key) { return LastId(key.name()); }

// Where Serin's clients and Apollo's look for a key.
constexpr std::array<absl::string_view, 2> kKeyVariables{"SERIN_ACCESS_KEY",
                                                         "APOLLO_ACCESS_KEY_SECRET"};

// Puts `secret` into a file of variables, in place of any earlier key, and makes the file private.
absl::Status WriteKeyVariables(const std::filesystem::path& path, const std::string& secret) {
  std::string text;
  if (files::Exists(path)) {
    ASSIGN_OR_RETURN(const std::string before, files::ReadFile(path));
    for (const absl::string_view line : absl::StrSplit(absl::StripSuffix(before, "\n"), '\n')) {
      const absl::string_view variable = absl::StripAsciiWhitespace(line.substr(0, line.find('=')));
      if (std::ranges::count(kKeyVariables, variable) == 0) absl::StrAppend(&text, line, "\n");
    }
  }
  for (const absl::string_view variable : kKeyVariables)
    absl::StrAppend(&text, variable, "=", secret, "\n");
  return files::WritePrivateFile(path, text);
}

// Checked before the key is created: its secret is given only once, and creating it may already
// have locked out the app's clients.
absl::Status CheckCanReplace(const std::filesystem::path& path) {
  if (files::Exists(path)) RETURN_IF_ERROR(files::ReadFile(path).status());
  const std::filesystem::path folder = path.has_parent_path() ? path.parent_path() : ".";
  return access(folder.c_str(), W_OK) == 0 ? absl::OkStatus()
                                           : files::FileError(errno, "write", path);
}

absl::Status CreateKey(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName app_env, AppEnvironmentOf(run.args()));
  v1::CreateAccessKeyRequest request;
  request.set_parent(app_env.str());
  ASSIGN_OR_RETURN(*request.mutable_access_key(), KeyFields(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const std::filesystem::path file = run.args().Text("--env-file");
  if (!file.empty()) RETURN_IF_ERROR(CheckCanReplace(file));
  ASSIGN_OR_RETURN(auto created, portal.Call<v1::CreateAccessKeyResponse>(request));
  const v1::AccessKey& key = created.access_key();
  if (created.secret().empty()) {
    return absl::DataLossError(absl::StrCat("access key ", KeyIdText(key), " was created, but the ",
                                            "reply with its secret was lost; delete it and retry"));
  }
  const std::string made = absl::StrCat("Created access key ", KeyIdText(key), " for ",
                                        app_env.target(), ", in mode ", EnumWord(key.mode()));
  if (file.empty()) {
    run.Report(created, created.secret());
    run.Note(made, ". Its secret is shown only now.");
  } else {
    RETURN_IF_ERROR(
        Prefixed("access key " + KeyIdText(key) + " was created, but is lost, so delete it",
                 WriteKeyVariables(file, created.secret())));
    created.clear_secret();
    run.Report(created, absl::StrCat(made, ", and wrote it to ", files::QuotePath(file), "."));
  }
  if (key.mode() == v1::AccessKey::MODE_ENFORCE) {
    run.Note("Clients without an enforced key are refused from now on.");
  }
  for (const std::string& warning : created.warnings()) run.Warn(warning);
  return absl::OkStatus();
}

absl::Status NoteAccess(const Portal& portal, const ResourceName& app_env, Invocation& run) {
  if (run.json()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto access, FetchAppAccess(portal, app_env.str()));
  for (const v1::AppAccess& one : access) run.Note(app_env.target(), " is ", AccessText(one), ".");
  return absl::OkStatus();
}

absl::Status ListKeys(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName app_env, AppEnvironmentOf(run.args()));
  v1::ListAccessKeysRequest request;
  request.set_parent(app_env.str());
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto keys, portal.List(request, &v1::ListAccessKeysResponse::access_keys));
  run.ReportList(keys, {"ID", "MODE", "CREATED", "DESCRIPTION"},
                 [](const v1::AccessKey& key) -> Row {
                   return {KeyIdText(key), EnumWord(key.mode()), TimeText(key.create_time()),
                           key.description()};
                 });
  return NoteAccess(portal, app_env, run);
}

absl::Status UpdateKey(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, KeyNameOf(run.args()));
  v1::UpdateAccessKeyRequest request;
  ASSIGN_OR_RETURN(*request.mutable_access_key(), KeyFields(run.args()));
  request.mutable_access_key()->set_name(name.str());
  ASSIGN_OR_RETURN(*request.mutable_update_mask(),
                   UpdateMaskOf(run.args(), {"--mode", "--description"}));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto key, portal.Call<v1::AccessKey>(request));
  run.Report(
      key, absl::StrCat("Access key ", KeyIdText(key), " is in mode ", EnumWord(key.mode()), "."));
  for (const std::string& warning : key.warnings()) run.Warn(warning);
  return NoteAccess(portal, name.AppEnvironment(), run);
}

absl::Status DeleteKey(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, KeyNameOf(run.args()));
  return Delete<v1::DeleteAccessKeyRequest>(run, name.str(), "access key " + name.access_key.str(),
                                            " of " + name.target());
}

absl::Status RevokeKey(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, KeyNameOf(run.args()));
  v1::RevokeAccessKeyRequest request;
  request.set_name(name.str());
  request.set_reason(run.args().Text("--reason"));
  ASSIGN_OR_RETURN(const auto reply, run.Call<google::protobuf::Empty>(request));
  run.Report(reply, absl::StrCat("Revoked access key ", name.access_key.str(), " of ",
                                 name.target(), "."));
  return absl::OkStatus();
}

}  // namespace

Command KeyCommand() {
  const Parameter app_env = Positional("APP/ENV", "The app and environment that the key is for");
  const Parameter id = Positional("ID", "The key's id, from `serin key list`");
  const Parameter mode = Option("--mode", "MODE", "enforce (the default), observe or disabled");
  return {
      .name = "key",
      .summary = "Manage the access keys with which clients read an app's configuration",
      .subcommands = {
          {.name = "create",
           .summary = "Add an access key, and print its secret",
           .details =
               "Once a key is enforced, clients without one are refused. To see who would be,\n"
               "create it with --mode observe and look at `serin clients`. The secret is shown\n"
               "only once.",
           .examples = {"serin key create shop/dev",
                        "serin key create shop/prod --env-file shop.env",
                        "serin key create shop/prod --mode observe"},
           .parameters = {app_env, mode, DescriptionOption(),
                          PathOption("--env-file", "FILE",
                                     "Write the secret to this env file instead of printing it")},
           .run = CreateKey},
          {.name = "list",
           .summary = "List an app's access keys, without their secrets",
           .examples = {"serin key list shop/dev"},
           .parameters = {app_env},
           .run = ListKeys},
          Guarded({.name = "update",
                   .summary = "Change an access key's mode or description",
                   .examples = {"serin key update shop/prod 1f0c9a2b7d3e --mode enforce"},
                   .parameters = {app_env, id, mode, DescriptionOption()},
                   .run = UpdateKey}),
          Guarded(
              {.name = "delete",
               .summary = "Delete an access key; this does not open the app to clients without one",
               .examples = {"serin key delete shop/dev 1f0c9a2b7d3e"},
               .parameters = {app_env, id, YesFlag()},
               .run = DeleteKey}),
          {.name = "revoke",
           .summary = "Delete a key that has leaked, without waiting for approvals or a freeze",
           .examples =
               {"serin key revoke shop/prod 1f0c9a2b7d3e --reason \"It was in a public log\""},
           .parameters = {app_env, id,
                          Option("--reason", "TEXT", "Why, for the audit trail; required")},
           .run = RevokeKey},
      }};
}

}  // namespace serin::cli
