#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"

// The table `config_values`, which is the only place where values are stored.
namespace serin::admin {

// Stores the values, encrypting those that have secrets, and gives each entry its id.
absl::Status InsertValues(const Read& write, const Namespace& ns,
                          const std::vector<Entry*>& entries);

// Stores the files that were composed of others, and so have neither a row nor an author.
absl::Status StoreComposed(db::Transaction& tx, const Namespace& ns,
                           const std::vector<Entry*>& entries);
absl::Status StoreComposed(db::Transaction& tx, const Namespace& ns, Draft& draft);

// The column `secret_paths`. Empty stands for NULL.
std::string StoredStamps(const SecretPaths& paths);

// The keys that are marked as secret, sorted. They need not have values.
absl::StatusOr<std::vector<std::string>> SecretKeysOf(db::Transaction& tx, const Namespace& ns);

}  // namespace serin::admin
