#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/db/transaction.h"

// Which admin replica drives a rollout, and when. A lease is renewed in the transaction of each
// step, under the rollout's lock, so a replica that has lost it can commit nothing.
namespace serin::admin {

struct LeaseOffer {
  int64_t rollout_id;
  bool due;
};

// The leases that `holder` has or may take, the longest due first.
absl::StatusOr<std::vector<LeaseOffer>> ListLeaseOffers(db::Transaction& tx,
                                                        const std::string& holder);

// Takes or keeps the lease, and returns its fence, which rises whenever it changes hands. Unset if
// it is another's. A `new_turn` forgets that the rollout was due.
absl::StatusOr<std::optional<int64_t>> TakeLease(db::Transaction& tx, int64_t rollout_id,
                                                 const std::string& holder, bool new_pass);

// Has the rollout woken within `rest`. Its holder keeps it for a few seconds beyond that.
absl::Status WakeWithin(db::Transaction& tx, int64_t rollout_id, absl::Duration wake_after);
// Lets any replica take it at once.
absl::Status ExpireLease(db::Transaction& tx, int64_t rollout_id);
absl::Status ExpireLeasesOf(db::Transaction& tx, const std::string& holder);

}  // namespace serin::admin
