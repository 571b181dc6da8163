#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/db/transaction.h"
#include "serin/v1/releases.pb.h"

// Releases that nothing needs any more, as ExportOldRecordsRequest describes them. Each is known by
// its uid, since an ended branch may have lost its name to a later one.
namespace serin::admin {

// Rows of `id` and `total`, oldest first.
absl::StatusOr<db::Rows> FindOldReleases(db::Transaction& tx, absl::Time before, size_t most);
absl::StatusOr<v1::Release> ExportRelease(db::Transaction& tx, const std::string& uid);
// Returns how many it has deleted.
absl::StatusOr<int64_t> DeleteOldReleases(db::Transaction& tx, absl::Time before,
                                          const std::vector<std::string>& uids);

}  // namespace serin::admin
