#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "serin/internal/v1/rollouts.pb.h"

namespace serin::admin {

// What a locked rollout knows of its clients.
class StoredWatch {
 public:
  static absl::StatusOr<StoredWatch> Load(db::Transaction& tx, int64_t rollout_id);

  internal::v1::WatchMemory& memory() { return memory_; }
  // Writes only if it has changed, which with most looks it has not.
  absl::Status Save(db::Transaction& tx) const;

 private:
  int64_t rollout_id_ = 0;
  std::string stored_;
  internal::v1::WatchMemory memory_;
};

}  // namespace serin::admin
