#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "serin/internal/v1/snapshot.pb.h"

// Lost entries: entries of the change log that config replicas serve, but that a restored database
// lacks. Announcing the database's older state would send clients back in time, so only a write
// that settles the restore may announce such a key.
namespace serin::admin {

// The group in `restore_differences` for the rollouts, change requests and workloads that a restore
// has paused. Each is keyed by its name.
inline constexpr const char* kPaused = "paused";

// Keys in one environment's change log, as parallel arrays for SQL.
struct LogKeys {
  void Add(absl::string_view group, absl::string_view key) {
    groups.push_back(group);
    keys.push_back(key);
  }

  int64_t environment_id = 0;
  std::vector<absl::string_view> groups;
  std::vector<absl::string_view> keys;
};

// RESTORE_PENDING if the entry for any of `keys` is lost. While no replica has yet reported whether
// the database went back in time, the transaction rolls back, waits and runs again.
absl::Status CheckNothingIsLost(db::Transaction& tx, const LogKeys& keys);
absl::Status ForgetLost(db::Transaction& tx, const LogKeys& keys);

// A lost entry as replicas have it, with all that it refers to. Unset if it is not lost, and
// RESTORE_PENDING if no replica has sent its content yet.
absl::StatusOr<std::optional<internal::v1::Snapshot>> FindLost(db::Transaction& tx,
                                                               int64_t environment_id,
                                                               const std::string& group,
                                                               const std::string& key);

// The lost entries among `keys`, each with all that it refers to. Leaves out those whose content no
// replica has sent yet.
absl::StatusOr<std::vector<internal::v1::Snapshot>> FindLostAmong(db::Transaction& tx,
                                                                  const LogKeys& keys);

}  // namespace serin::admin
