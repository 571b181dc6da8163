#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "serin/internal/v1/snapshot.pb.h"

// Entries of the change log that config replicas serve, and that the database has lost in a
// restore. Announcing one anew would send clients back in time, so a write does that only on
// purpose.
namespace serin::admin {

// The group of what waits for a decision, keyed by its name.
inline constexpr const char* kPaused = "paused";

struct LogKeys {
  void Add(absl::string_view group, absl::string_view key) {
    groups.push_back(group);
    keys.push_back(key);
  }

  int64_t environment_id = 0;
  std::vector<absl::string_view> groups;
  std::vector<absl::string_view> keys;
};

// RESTORE_PENDING if any of them is lost. While the database may have gone back in time and the
// replicas have yet to say, the transaction steps aside.
absl::Status CheckNothingIsLost(db::Transaction& tx, const LogKeys& keys);
absl::Status ForgetLost(db::Transaction& tx, const LogKeys& keys);

// The entry as replicas have it, with all that it refers to. Unset if it is not lost, and
// RESTORE_PENDING if no replica has handed it over yet.
absl::StatusOr<std::optional<internal::v1::Snapshot>> FindLost(db::Transaction& tx,
                                                               int64_t environment_id,
                                                               const std::string& group,
                                                               const std::string& key);

// Those of them that are lost and have been handed over, as FindLost gives them.
absl::StatusOr<std::vector<internal::v1::Snapshot>> FindLostAmong(db::Transaction& tx,
                                                                  const LogKeys& keys);

}  // namespace serin::admin
