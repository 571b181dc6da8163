#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/id.h"

// What config replicas prove themselves by. `masters` is the admin service's config credentials,
// one a line. The last gives each environment its own; the others are on their way out.
namespace serin::secrets {

// Refuses one that is short enough to guess.
absl::StatusOr<std::string> ReadMasterCredentials(const std::filesystem::path& path);

std::string CredentialFor(absl::string_view masters, const Id& environment);
// Whether it is one environment's, and not a master.
bool IsReplicaCredential(absl::string_view credential);
std::string DatabasePasswordFor(absl::string_view masters, const Id& environment);

// The environment that `shown` speaks for: the empty id, for every one, if it is itself a master.
// Nothing if it is no credential.
std::optional<Id> EnvironmentProvedBy(absl::string_view masters, absl::string_view shown);

}  // namespace serin::secrets
