#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/id.h"

// The admin service's key file has master keys. From each, one key is derived for each environment,
// which tells nothing of the master key or of another environment's.
namespace serin::secrets {

struct EncryptionKey {
  // Tells nothing of the key. Like "1a2b3c4d" for a master key, and "1a2b3c4d/prod" for one of its
  // environments'.
  std::string id;
  std::string bytes;
};

// The keys in a key file, in order. Fails unless there is at least one.
absl::StatusOr<std::vector<EncryptionKey>> ReadEncryptionKeys(const std::filesystem::path& path);

std::string MasterIdOf(absl::string_view id);
// Empty for a master key.
Id EnvironmentOf(absl::string_view id);
// The id of the environment's key under the same master key as `id`.
std::string IdFor(absl::string_view id, const Id& environment);

EncryptionKey Derive(const EncryptionKey& master, const Id& environment);
// An environment's key as a line of a key file.
std::string LineOf(const EncryptionKey& key);

}  // namespace serin::secrets
