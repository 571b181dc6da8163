#include "common/secrets/replica_secrets.h"

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "google/protobuf/struct.pb.h"

#include "client/cli/commands/commands.h"
#include "client/cli/framework/invocation.h"
#include "common/base/macros.h"

namespace serin::cli {
namespace {

absl::Status WriteReplicaSecrets(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const Id environment, Id::Parse(IdKind::kEnvironment, args.Text("ENV")));
  const std::filesystem::path from = args.Text("--from");
  const auto path_of = [&](const char* option, const char* name) {
    return args.Has(option) ? std::filesystem::path(args.Text(option)) : from / name;
  };
  ASSIGN_OR_RETURN(
      const secrets::ReplicaSecrets secrets,
      secrets::ReplicaSecrets::Derive(
          path_of("--key-file", "secret-keys"), path_of("--credential-file", "config-credential"),
          environment, args.Has("--database") ? args.Text("--database") : "serin"));
  RETURN_IF_ERROR(secrets.WriteTo(args.Text("DIR")));
  google::protobuf::Struct result;
  (*result.mutable_fields())["role"].set_string_value(secrets.role);
  run.Report(result, absl::StrCat("Wrote the secrets of ", environment.str(),
                                  "'s config replicas. Their database role is ", secrets.role,
                                  ", which role.sql creates."));
  return absl::OkStatus();
}

}  // namespace

Command ReplicaSecretsCommand() {
  return {
      .name = "replica-secrets",
      .summary = "Write the secrets for one environment's config replicas",
      .details =
          "Derives secret-keys, credential, database-password and role.sql from the admin\n"
          "service's secret-keys and config-credential. They give access to no other environment.\n"
          "Calls no server. Run it again after adding a key to secret-keys.",
      .examples = {"serin replica-secrets prod config-prod --from /etc/serin/serin-admin"},
      .parameters = {Positional("ENV", "The environment, which need not exist yet"),
                     PathPositional("DIR", "Where to write; the files get this directory's owner"),
                     PathOption("--from", "DIR",
                                "The directory with the admin service's two files; by default ./"),
                     PathOption("--key-file", "FILE",
                                "The admin service's secret-keys, if not in --from"),
                     PathOption("--credential-file", "FILE",
                                "The admin service's config-credential, if not in --from"),
                     Option("--database", "NAME", "The database's name; by default serin")},
      .run = WriteReplicaSecrets};
}

}  // namespace serin::cli
