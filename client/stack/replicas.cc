#include "client/stack/replicas.h"

#include <string_view>

#include "absl/strings/str_cat.h"

#include "client/stack/postgres.h"
#include "common/base/crypto.h"
#include "common/base/files.h"
#include "common/base/macros.h"

namespace serin::stack {
namespace {

constexpr std::string_view kReplicaFolderPrefix = "config-";

std::filesystem::path SecretsOf(const DataDirectory& directory) {
  return directory.path() / "secrets";
}

}  // namespace

std::filesystem::path ReplicaFolder(const DataDirectory& directory,
                                    const std::string& environment) {
  return SecretsOf(directory) / (std::string(kReplicaFolderPrefix) + environment);
}

absl::StatusOr<secrets::ReplicaSecrets> WriteReplicaSecrets(const DataDirectory& directory,
                                                            const std::string& environment) {
  ASSIGN_OR_RETURN(
      secrets::ReplicaSecrets secrets,
      secrets::ReplicaSecrets::Derive(SecretsOf(directory) / "secret-keys",
                                      SecretsOf(directory) / "config-credential", Id(environment)));
  RETURN_IF_ERROR(secrets.WriteTo(ReplicaFolder(directory, environment)));
  return secrets;
}

absl::Status RefreshSecrets(const DataDirectory& directory) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(SecretsOf(directory), ignored)) {
    const std::string name = entry.path().filename();
    if (!entry.is_directory(ignored) || !name.starts_with(kReplicaFolderPrefix)) continue;
    RETURN_IF_ERROR(
        WriteReplicaSecrets(directory, name.substr(kReplicaFolderPrefix.size())).status());
  }
  return absl::OkStatus();
}

absl::Status RetireSharedSecrets(const DataDirectory& directory, bool durable) {
  // This file is removed last, so that the next start finishes an interrupted upgrade.
  const std::filesystem::path shared_password = SecretsOf(directory) / "database-reader";
  if (!files::Exists(shared_password)) return absl::OkStatus();

  // The admin service would pass over a key that a replica which was killed a moment ago lacks.
  constexpr const char* kScript =
      "DO $$BEGIN IF to_regrole('serin_reader') IS NOT NULL THEN"
      " ALTER ROLE serin_reader NOLOGIN PASSWORD NULL; END IF; END$$\n"
      "DO $$BEGIN IF to_regclass('config_replicas') IS NOT NULL THEN"
      " UPDATE config_replicas SET expire_time = least(expire_time, now()); END IF; END$$\n";
  RETURN_IF_ERROR(RunWhileStopped(directory, kScript, durable));
  ASSIGN_OR_RETURN(const Secret keys, directory.LoadOrCreateSecret("secret-keys"));
  RETURN_IF_ERROR(files::WritePrivateFile(
      keys.file, absl::StrCat(keys.text, "\n", crypto::RandomHex(32), "\n")));
  RETURN_IF_ERROR(files::WritePrivateFile(SecretsOf(directory) / "config-credential",
                                          crypto::RandomHex(32) + "\n"));
  std::error_code error;
  std::filesystem::remove(shared_password, error);
  return error ? files::FileError(error.value(), "remove", shared_password) : absl::OkStatus();
}

}  // namespace serin::stack
