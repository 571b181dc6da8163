#include "common/secrets/replica_secrets.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"

#include "common/base/crypto.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/secrets/credentials.h"
#include "common/secrets/encryption_keys.h"

namespace serin::secrets {
namespace {

// PostgreSQL would cut a name to 63 bytes, which two environments could then share.
absl::StatusOr<std::string> RoleOf(const std::string& database, const Id& environment) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.';
  };
  if (database.empty() || !std::ranges::all_of(database, is_plain)) {
    return absl::InvalidArgumentError(
        "the database's name must be of ASCII letters, digits and any of \"_-.\"");
  }
  std::string role = absl::StrCat(database, "_config_", environment.key());
  if (role.size() <= 63) return role;
  return absl::StrCat(role.substr(0, 46), "_",
                      absl::BytesToHexString(crypto::Sha256(role).substr(0, 8)));
}

bool IsMaster(const EncryptionKey& key) { return EnvironmentOf(key.id).empty(); }

// The file may be a master key's only copy, and losing that loses the secrets.
absl::Status CheckHoldsNoMasterKey(const std::filesystem::path& path) {
  const std::vector<EncryptionKey> keys =
      ReadEncryptionKeys(path).value_or(std::vector<EncryptionKey>());
  if (std::ranges::none_of(keys, IsMaster)) return absl::OkStatus();
  return absl::FailedPreconditionError(files::QuotePath(path) +
                                       " has a key of the admin service; choose another directory");
}

}  // namespace

absl::StatusOr<ReplicaSecrets> ReplicaSecrets::Derive(const std::filesystem::path& key_file,
                                                      const std::filesystem::path& credential_file,
                                                      const Id& environment,
                                                      const std::string& database) {
  ASSIGN_OR_RETURN(const std::vector<EncryptionKey> masters, ReadEncryptionKeys(key_file));
  if (!std::ranges::all_of(masters, IsMaster)) {
    return absl::InvalidArgumentError(files::QuotePath(key_file) +
                                      " is a config replica's, not the admin service's");
  }
  ASSIGN_OR_RETURN(const std::string credentials, ReadMasterCredentials(credential_file));
  ReplicaSecrets secrets{.credential = CredentialFor(credentials, environment),
                         .password = DatabasePasswordFor(credentials, environment)};
  ASSIGN_OR_RETURN(secrets.role, RoleOf(database, environment));
  for (const EncryptionKey& master : masters)
    secrets.keys += LineOf(serin::secrets::Derive(master, environment));
  return secrets;
}

std::string ReplicaSecrets::RoleScript() const {
  return absl::Substitute(
      "DO 'BEGIN IF to_regrole(''\"$0\"'') IS NULL THEN CREATE ROLE \"$0\"; END IF; END';\n"
      "ALTER ROLE \"$0\" LOGIN PASSWORD '$1';\n",
      role, password);
}

absl::Status ReplicaSecrets::WriteTo(const std::filesystem::path& directory) const {
  RETURN_IF_ERROR(files::MakePrivateDirectories(directory));
  RETURN_IF_ERROR(CheckHoldsNoMasterKey(directory / kKeysName));
  struct stat owner{};
  if (stat(directory.c_str(), &owner) != 0) return files::FileError(errno, "open", directory);
  for (const auto& [name, text] :
       {std::pair(kKeysName, keys), std::pair(kCredentialName, credential + "\n"),
        std::pair(kPasswordName, password + "\n"), std::pair(kRoleScriptName, RoleScript())}) {
    const std::filesystem::path path = directory / name;
    if (files::ReadFile(path).value_or("") != text) {
      RETURN_IF_ERROR(files::WritePrivateFile(path, text));
    }
    if (geteuid() == 0 && lchown(path.c_str(), owner.st_uid, owner.st_gid) != 0) {
      return files::FileError(errno, "change the owner of", path);
    }
  }
  return absl::OkStatus();
}

}  // namespace serin::secrets
