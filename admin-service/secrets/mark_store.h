#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/catalog/records.h"
#include "serin/v1/secrets.pb.h"

// Secret marks, which say which keys of a namespace are secret in its environment, and readers, the
// other apps whose clients may get those secrets.
namespace serin::admin {

absl::StatusOr<v1::Secrets> ShowSecrets(db::Transaction& tx, const Namespace& ns);

// Adding a mark or reader again changes nothing, but removing one that is not there is NOT_FOUND.
absl::Status InsertMarks(Write& write, const Namespace& ns, const std::vector<std::string>& keys);
absl::Status RemoveMarks(Write& write, const Namespace& ns, const std::vector<std::string>& keys);
absl::Status InsertReader(Write& write, const Namespace& ns, const AppRecord& reader);
absl::Status RemoveReader(Write& write, const Namespace& ns, const AppRecord& reader);

// Returns whether the namespace served partial releases until now.
absl::StatusOr<bool> EndPartialReleases(Write& write, const Namespace& ns);

// A DeletionHook that removes the app as a reader everywhere. Config replicas know readers by name,
// which a later app may take.
absl::Status StopSharingWith(Write& write, const AppRecord& reader);

}  // namespace serin::admin
