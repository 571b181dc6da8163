#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/db/transaction.h"
#include "serin/v1/releases.pb.h"

// Deletes the releases and values that nothing needs any more; ExportOldRecordsRequest says which
// those are. A release is known by its uid, since a later branch may have taken an ended one's
// name.
namespace serin::admin {

// Rows of `id`, a release's uid, and `total`, the number of old releases. Oldest first.
absl::StatusOr<db::Rows> FindOldReleases(db::Transaction& tx, absl::Time before, size_t most);
absl::StatusOr<v1::Release> ExportRelease(db::Transaction& tx, const std::string& uid);
// Returns how many it has deleted.
absl::StatusOr<int64_t> DeleteOldReleases(db::Transaction& tx, absl::Time before,
                                          const std::vector<std::string>& uids);
// Deletes a batch of the stored values that nothing refers to, and returns how many. Any new place
// that stores a value's id must be added to this function.
absl::StatusOr<int64_t> SweepValues(db::Transaction& tx);

}  // namespace serin::admin
