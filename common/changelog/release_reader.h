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
  absl::Time create_time;
  Content content;
};

using ReleasesByUid = absl::flat_hash_map<std::string, StoredRelease>;

// Loads releases by uid. Fails unless every one is there, whole.
absl::StatusOr<ReleasesByUid> ReadReleases(db::Transaction& tx,
                                           const std::vector<std::string>& uids);

// Fewer known entries than this are not worth a second query.
inline constexpr size_t kMinKnownEntries = 64;

// Entries that are in memory already, so that their values need not be read again.
struct KnownEntries {
  EntryRefs entries;
  // The release that they are from, unless this transaction has read them. A database that lacks it
  // has been restored, and may have given their ids to other values.
  std::string release_uid;
};

// Loads a release, and reads only the values that `known` lacks.
absl::StatusOr<StoredRelease> ReadRelease(db::Transaction& tx, const std::string& uid,
                                          const KnownEntries& known);

// The values with these ids, in this order.
absl::StatusOr<Content> ReadValues(db::Transaction& tx, const std::vector<int64_t>& ids);

// One release's content. An empty `uid`, for a namespace with no release, gives none.
absl::StatusOr<Content> ReadContent(db::Transaction& tx, const std::string& uid,
                                    const KnownEntries& known = {});

// The entry in a row of config_values, with its id named value_id. Decrypts a secret.
absl::StatusOr<serin::Entry> EntryIn(const db::Row& row);

}  // namespace serin::changelog
