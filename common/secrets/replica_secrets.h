#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

#include "common/model/id.h"

namespace serin::secrets {

// The secrets of one environment's config replicas, none of which opens another environment. They
// are derived from the admin service's files, so the same files always give the same secrets.
struct ReplicaSecrets {
  static constexpr const char* kKeysName = "secret-keys";
  static constexpr const char* kCredentialName = "credential";
  static constexpr const char* kPasswordName = "database-password";
  static constexpr const char* kRoleScriptName = "role.sql";

  static absl::StatusOr<ReplicaSecrets> Derive(const std::filesystem::path& key_file,
                                               const std::filesystem::path& credential_file,
                                               const Id& environment,
                                               const std::string& database = "serin");

  // Creates the role, or sets its password. One statement a line.
  std::string RoleScript() const;

  // Replaces the files that differ. They belong to the directory's owner.
  absl::Status WriteTo(const std::filesystem::path& directory) const;

  std::string keys;
  std::string credential;
  // The PostgreSQL role, whose name lets it read the environment: see replica_role in the schema.
  std::string role;
  std::string password;
};

}  // namespace serin::secrets
