#include <algorithm>

#include "absl/strings/match.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/prompt.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/formats/text.h"
#include "serin/v1/drafts.pb.h"
#include "serin/v1/secrets.pb.h"

namespace serin::cli {
namespace {

void ReportSecrets(const v1::Secrets& secrets, Invocation& run) {
  std::vector<Row> rows;
  for (const std::string& key : secrets.keys()) {
    const bool is_unused = std::ranges::binary_search(secrets.unused_keys(), key);
    rows.push_back({"Secret:", key + (is_unused ? " (no such key yet)" : "")});
  }
  if (rows.empty()) rows.push_back({"Secret:", "nothing"});
  for (const std::string& reader : secrets.readers())
    rows.push_back({"Shared with:", DisplayName(reader)});
  if (secrets.partial_releases()) {
    rows.push_back(
        {"Without a key:", "clients get the other keys; `serin secret enforce` refuses them"});
  }
  run.Report(secrets, Tabulate(rows));
  for (const std::string& warning : secrets.warnings()) run.Warn(warning);
}

template <typename Request>
absl::Status CallOnSecrets(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(args));
  Request request;
  request.set_name(target.Namespace().str());
  if constexpr (requires { request.keys(); }) {
    for (const std::string& key : args.All("KEY")) request.add_keys(key);
  }
  if constexpr (requires { request.force(); }) request.set_force(args.Has("--force"));
  if constexpr (requires { request.reader(); }) {
    ASSIGN_OR_RETURN(*request.mutable_reader(), AppName(args.Text("APP")));
  }
  ASSIGN_OR_RETURN(const auto secrets, run.Call<v1::Secrets>(request));
  ReportSecrets(secrets, run);
  return absl::OkStatus();
}

absl::Status EnsureMarked(const Portal& portal, const ResourceName& target, const std::string& key,
                          Invocation& run) {
  v1::MarkSecretsRequest request;
  request.set_name(target.Namespace().str());
  request.add_keys(key);
  ASSIGN_OR_RETURN(const auto before,
                   portal.Get<v1::GetSecretsRequest, v1::Secrets>(request.name()));
  if (std::ranges::count(before.keys(), key) > 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto after, portal.Call<v1::Secrets>(request));
  for (const std::string& warning : after.warnings()) run.Warn(warning);
  return absl::OkStatus();
}

absl::Status SetSecret(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(args));
  const std::string key = args.Text("KEY");
  if (absl::StrContains(key, '=')) {
    return Error(reasons::kInvalidField, "give the key alone, and its value at the prompt or on ",
                 "standard input, where other users and the shell's history do not see it");
  }
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(std::string value,
                   args.Has("--file") ? ReadTextFile(args.Text("--file"), args.Text("--encoding"))
                                      : PromptForSecret("Value of " + Quote(key)));
  if (!args.Has("--file")) {
    ASSIGN_OR_RETURN(value, DecodeText(value, ""));
  }
  if (value.empty()) return Error(reasons::kInvalidField, "the value is empty");
  v1::EditDraftRequest request;
  request.set_name(target.str());
  v1::Edit::Set& set = *request.add_edits()->mutable_set();
  set.set_key(key);
  set.set_value(value);
  RETURN_IF_ERROR(portal.DryRun<v1::DraftUpdate>(request).status());
  RETURN_IF_ERROR(EnsureMarked(portal, target, key, run));
  ASSIGN_OR_RETURN(const auto update, portal.Call<v1::DraftUpdate>(request));
  run.Report(update, absl::StrCat("Set the secret ", Quote(key), " in the draft of ",
                                  ShortTarget(target), "."));
  run.Advise("Clients with an access key see it after `serin publish ", ShortTarget(target), "`.");
  return absl::OkStatus();
}

absl::Status RevealSecret(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, TargetOf(args));
  v1::RevealSecretsRequest request;
  request.set_name(target.WithRelease(args.Number("--release")).str());
  request.set_draft(args.Has("--draft"));
  request.set_reason(args.Text("--reason"));
  if (args.Has("KEY")) request.add_keys(args.Text("KEY"));
  ASSIGN_OR_RETURN(const auto revealed, run.Call<v1::RevealSecretsResponse>(request));
  if (revealed.values().empty()) return absl::UnavailableError("the answer was lost; ask again");
  run.ReportFile(revealed, revealed.values().begin()->second + (args.Has("KEY") ? "\n" : ""));
  return absl::OkStatus();
}

absl::Status RotateSecretKey(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  v1::RotateSecretKeyResponse step;
  int64_t encrypted = 0;
  do {
    ASSIGN_OR_RETURN(step, portal.Call<v1::RotateSecretKeyResponse>(v1::RotateSecretKeyRequest()));
    encrypted += step.encrypted();
  } while (step.remaining() > 0);
  step.set_encrypted(encrypted);
  run.Report(step, absl::StrCat("Everything is encrypted with key ", step.key_id(), " now; ",
                                encrypted, " were encrypted anew."));
  run.Advise("The file's other keys are needed only to restore older backups.");
  return absl::OkStatus();
}

}  // namespace

Command SecretCommand() {
  const Parameter keys =
      Optional(Repeated(Positional("KEY", "A key or a path; none for a whole file")));
  const Parameter reader = Positional("APP", "The app whose clients read the namespace");
  return {
      .name = "secret",
      .summary = "Keep values encrypted and hidden",
      .details =
          "A key that is marked secret is secret in every cluster and branch of its namespace,\n"
          "within one environment. A client needs an access key to get a release that contains a\n"
          "secret.",
      .subcommands = {
          {.name = "set",
           .summary = "Make a key secret, and set it in the draft",
           .details =
               "Reads the value from a hidden prompt or standard input, and trims the white space\n"
               "around it.",
           .examples = {"serin secret set shop/prod db.password",
                        "serin secret set shop/prod tls.key --file key.pem"},
           .parameters = {TargetParameter(), Positional("KEY", "The key"),
                          PathOption("--file", "FILE", "Take the value from this file, untrimmed"),
                          EncodingOption()},
           .run = SetSecret},
          Guarded(
              {.name = "mark",
               .summary = "Make keys or a whole file secret, including their past values",
               .examples = {"serin secret mark shop/prod db.password",
                            "serin secret mark shop/prod/default/application.yml db.password",
                            "serin secret mark shop/prod/default/vault.yaml"},
               .parameters = {TargetParameter(), keys,
                              Flag("--force",
                                   "Even if live clients would be locked out or lose these keys")},
               .run = CallOnSecrets<v1::MarkSecretsRequest>}),
          Guarded({.name = "unmark",
                   .summary =
                       "Make secret keys or a secret file plain again, including their past values",
                   .examples = {"serin secret unmark shop/prod db.user"},
                   .parameters = {TargetParameter(), keys},
                   .run = CallOnSecrets<v1::UnmarkSecretsRequest>}),
          {.name = "list",
           .summary = "List a namespace's secret keys, and the apps that they are shared with",
           .examples = {"serin secret list shop/prod"},
           .parameters = {TargetParameter()},
           .run = CallOnSecrets<v1::GetSecretsRequest>},
          {.name = "reveal",
           .summary = "Print a secret; this needs the revealer role, and is audited",
           .examples = {"serin secret reveal shop/prod db.password --reason \"incident 42\""},
           .parameters = {TargetParameter(),
                          Optional(Positional("KEY", "The key or path; none for a whole file")),
                          NumberOption("--release",
                                       "Read this release; by default the current one"),
                          Flag("--draft", "Read the draft"),
                          Option("--reason", "TEXT", "Why, for the audit trail")},
           .conflicts = {{"--release", "--draft"}},
           .run = RevealSecret},
          Guarded({.name = "share",
                   .summary = "Let another app's clients read a public namespace's secrets",
                   .examples = {"serin secret share platform/prod/default/common shop"},
                   .parameters = {TargetParameter(), reader},
                   .run = CallOnSecrets<v1::ShareSecretsRequest>}),
          Guarded({.name = "unshare",
                   .summary = "Stop sharing a public namespace's secrets with an app",
                   .examples = {"serin secret unshare platform/prod/default/common shop"},
                   .parameters = {TargetParameter(), reader},
                   .run = CallOnSecrets<v1::UnshareSecretsRequest>}),
          Guarded({.name = "enforce",
                   .summary = "Stop serving partial releases to clients without an access key",
                   .details =
                       "Before an upgrade, such clients got a release without its secrets. Where\n"
                       "the upgrade found any, they still do, and `serin secret list` says so.\n"
                       "After this command they are refused.",
                   .examples = {"serin secret enforce shop/prod"},
                   .parameters = {TargetParameter(),
                                  Flag("--force", "Even if live clients would be locked out")},
                   .run = CallOnSecrets<v1::RequireWholeReleasesRequest>}),
          {.name = "rotate",
           .summary = "Re-encrypt everything with the last key in the key file",
           .examples = {"serin secret rotate"},
           .run = RotateSecretKey},
      }};
}

}  // namespace serin::cli
