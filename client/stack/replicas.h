#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

#include "client/stack/data_directory.h"
#include "common/secrets/replica_secrets.h"

// The folder with the secrets of one environment's config replicas.
namespace serin::stack {

std::filesystem::path ReplicaFolder(const DataDirectory& directory, const std::string& environment);

// Writes an environment's ReplicaFolder from the admin service's secrets, as they are now.
absl::StatusOr<secrets::ReplicaSecrets> WriteReplicaSecrets(const DataDirectory& directory,
                                                            const std::string& environment);
// Writes every existing ReplicaFolder again, so that a new encryption key reaches the replicas.
absl::Status RefreshSecrets(const DataDirectory& directory);

// Upgrades an older stack whose replicas all shared a role, a credential and a key, by replacing
// those. The admin service then encrypts everything with the new key as it migrates. PostgreSQL
// must be stopped.
absl::Status RetireSharedSecrets(const DataDirectory& directory, bool durable);

}  // namespace serin::stack
