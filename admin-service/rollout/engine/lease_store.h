#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/db/transaction.h"

// Which admin replica drives a rollout, and when. A lease is renewed in the transaction of each
// tick, under the rollout's lock, so a replica that has lost it can commit nothing.
namespace serin::admin {

struct LeaseOffer {
  int64_t rollout_id;
  bool due;
};

// The leases that `holder` has or may take, the longest due first.
absl::StatusOr<std::vector<LeaseOffer>> ListLeaseOffers(db::Transaction& tx,
                                                        const std::string& holder);

// Selects when the next of the leases that the holder $1 has, or could take, is due.
inline constexpr absl::string_view kNextOfferTime = R"sql(
  SELECT min(CASE WHEN holder = $1 THEN least(wake_time, expire_time) ELSE expire_time END)
  FROM rollout_leases)sql";

// Takes or keeps the lease, and returns its fence, which rises whenever it changes hands. Unset if
// it is another's. `new_pass` clears the rollout's wake time.
absl::StatusOr<std::optional<int64_t>> TakeLease(db::Transaction& tx, int64_t rollout_id,
                                                 const std::string& holder, bool new_pass);

// Makes the rollout due within `wake_after`. The lease lasts a few seconds beyond that.
absl::Status WakeWithin(db::Transaction& tx, int64_t rollout_id, absl::Duration wake_after);
// Lets any replica take the rollout at once.
absl::Status ExpireLease(db::Transaction& tx, int64_t rollout_id);
absl::Status ExpireLeasesOf(db::Transaction& tx, const std::string& holder);

}  // namespace serin::admin
