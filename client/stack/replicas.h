#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

#include "client/stack/data_directory.h"
#include "common/secrets/replica_secrets.h"

// What a stack's config replicas hold, in a folder for each environment.
namespace serin::stack {

std::filesystem::path ReplicaFolder(const DataDirectory& directory, const std::string& environment);

// Writes that folder from the admin service's secrets, as they are now.
absl::StatusOr<secrets::ReplicaSecrets> WriteReplicaSecrets(const DataDirectory& directory,
                                                            const std::string& environment);
// The same for each folder that there is, so that a new key reaches the replicas.
absl::Status RefreshSecrets(const DataDirectory& directory);

// Where all replicas once shared a role, a credential and a key, replaces those. The admin service
// then encrypts everything with the new key as it migrates. PostgreSQL must be stopped.
absl::Status RetireSharedSecrets(const DataDirectory& directory, bool durable);

}  // namespace serin::stack
