#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "common/model/content.h"

namespace serin::changelog {

struct StoredRelease {
  int64_t number = 0;
  Content content;
};

// Loads releases by uid. Fails unless every one is there, whole.
absl::StatusOr<absl::flat_hash_map<std::string, StoredRelease>> ReadReleases(
    db::Transaction& tx, const std::vector<std::string>& uids);

// One release's content. An empty `uid`, for a namespace with no release, gives none.
absl::StatusOr<Content> ReadContent(db::Transaction& tx, const std::string& uid);

// For a row with the columns of config_values, its id named value_id. Decrypts a secret.
absl::StatusOr<serin::Entry> EntryIn(const db::Row& row);

}  // namespace serin::changelog
