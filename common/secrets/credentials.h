#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/id.h"

// The credentials by which config replicas authenticate to the admin service. `masters` is the
// admin service's master credentials, one a line. Each environment's is derived from the last; the
// earlier ones are still accepted, for a rotation.
namespace serin::secrets {

// Reads `masters`. Refuses a credential that is short enough to guess.
absl::StatusOr<std::string> ReadMasterCredentials(const std::filesystem::path& path);

std::string CredentialFor(absl::string_view masters, const Id& environment);
// Whether `credential` is one environment's, and not a master.
bool IsReplicaCredential(absl::string_view credential);
std::string DatabasePasswordFor(absl::string_view masters, const Id& environment);

// The environment whose credential `shown` is. The empty id, for every environment, if it is a
// master. Nothing if it is not valid.
std::optional<Id> EnvironmentProvedBy(absl::string_view masters, absl::string_view shown);

}  // namespace serin::secrets
