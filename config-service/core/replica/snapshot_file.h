#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "config-service/core/replica/replica.h"

// The bytes of a replica's snapshot, as serin/internal/v1/snapshot.proto describes them.
namespace serin::config {

// Like "prod.config".
std::string SnapshotSubject(const LogCursor& cursor);

// `key_id` is as for secrets::Seal.
absl::StatusOr<std::string> EncodeSnapshot(const Image& image, const std::string& subject,
                                           const std::string& key_id);

// Loads a replica that has nothing yet. A file that cannot be used leaves it so.
absl::StatusOr<Topics> RestoreSnapshot(const std::string& bytes, Mirror& replica);

}  // namespace serin::config
