#include "absl/strings/ascii.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/input/target.h"
#include "common/status/error.h"
#include "common/status/quote.h"
#include "serin/v1/keys.pb.h"

namespace serin::cli {
namespace {

absl::StatusOr<ResourceName> KeyHolderOf(const Arguments& args) {
  ASSIGN_OR_RETURN(ResourceName name, ParsePath(args.Text("APP/ENV")));
  if (name.kind() == NameKind::kAppEnvironment) return name;
  return Error(reasons::kInvalidName, "an access key belongs to an app in one environment: write ",
               "APP/ENV, such as shop/dev, instead of ", Quote(args.Text("APP/ENV")));
}

absl::StatusOr<ResourceName> KeyNameOf(const Arguments& args) {
  ASSIGN_OR_RETURN(ResourceName name, KeyHolderOf(args));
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

std::string ModeText(const v1::AccessKey& key) {
  return EnumWord(v1::AccessKey::Mode_Name(key.mode()));
}

absl::Status CreateKey(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName holder, KeyHolderOf(run.args()));
  v1::CreateAccessKeyRequest request;
  request.set_parent(holder.str());
  ASSIGN_OR_RETURN(*request.mutable_access_key(), KeyFields(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto created, portal.Call<v1::CreateAccessKeyResponse>(request));
  const v1::AccessKey& key = created.access_key();
  if (created.secret().empty()) {
    return absl::DataLossError(absl::StrCat("access key ", KeyIdText(key), " was created, but the ",
                                            "reply with its secret was lost; delete it and retry"));
  }
  run.Report(created, created.secret());
  run.Note("Created access key ", KeyIdText(key), " for ", holder.target(), ", in mode ",
           ModeText(key), ". Its secret is shown only now.");
  if (key.mode() == v1::AccessKey::MODE_ENFORCE) {
    run.Note("Clients without an enforced key are refused from now on.");
  }
  return absl::OkStatus();
}

absl::Status ListKeys(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName holder, KeyHolderOf(run.args()));
  v1::ListAccessKeysRequest request;
  request.set_parent(holder.str());
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto keys, portal.List(request, &v1::ListAccessKeysResponse::access_keys));
  run.ReportList(
      keys, {"ID", "MODE", "CREATED", "DESCRIPTION"}, [](const v1::AccessKey& key) -> Row {
        return {KeyIdText(key), ModeText(key), TimeText(key.create_time()), key.description()};
      });
  return absl::OkStatus();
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
  run.Report(key, absl::StrCat("Access key ", KeyIdText(key), " is in mode ", ModeText(key), "."));
  return absl::OkStatus();
}

absl::Status DeleteKey(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, KeyNameOf(run.args()));
  return Delete<v1::DeleteAccessKeyRequest>(run, name.str(), "access key " + name.access_key.str(),
                                            " of " + name.target());
}

}  // namespace

Command KeyCommand() {
  const Parameter holder = Positional("APP/ENV", "Whose key it is");
  const Parameter id = Positional("ID", "The key's id, from `serin key list`");
  const Parameter mode = Option("--mode", "MODE", "enforce (the default), observe or disabled");
  return {
      .name = "key",
      .summary = "Manage the access keys with which clients read an app's configuration",
      .subcommands = {
          {.name = "create",
           .summary = "Add an access key, and print its secret",
           .details = "An enforced key shuts out every client without one at once. To try it\n"
                      "first, create it with --mode observe and look at `serin clients`.",
           .examples = {"serin key create shop/dev", "serin key create shop/prod --mode observe"},
           .parameters = {holder, mode, DescriptionOption()},
           .run = CreateKey},
          {.name = "list",
           .summary = "List an app's access keys, without their secrets",
           .examples = {"serin key list shop/dev"},
           .parameters = {holder},
           .run = ListKeys},
          {.name = "update",
           .summary = "Enforce, observe or disable an access key",
           .examples = {"serin key update shop/prod 1f0c9a2b7d3e --mode enforce"},
           .parameters = {holder, id, mode, DescriptionOption()},
           .run = UpdateKey},
          {.name = "delete",
           .summary = "Delete an access key; without the last one, the app is open again",
           .examples = {"serin key delete shop/dev 1f0c9a2b7d3e"},
           .parameters = {holder, id, YesFlag()},
           .run = DeleteKey},
      }};
}

}  // namespace serin::cli
