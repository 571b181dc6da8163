#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/db/listener.h"
#include "common/db/pool.h"

// The one runtime for the admin service's background work. What is due is in the database, and by
// the database's clock, so that any number of replicas agree on it. A queue's threads sleep until
// its next job falls due, or until a transaction wakes them.
namespace serin::admin {

// The queues that transactions wake.
inline constexpr const char* kRolloutQueue = "rollouts";
inline constexpr const char* kWorkloadQueue = "workloads";
inline constexpr const char* kRequestQueue = "change requests";
inline constexpr const char* kWebhookQueue = "webhook events";

struct Job {
  // It is dropped if one with this id is waiting or running here. 0 is unlike any other.
  int64_t id = 0;
  // The token says that the service is stopping.
  std::function<absl::Status(const std::stop_token&)> run;
};

struct DueWork {
  std::vector<Job> jobs;
  // If there are none, how long it is until there may be.
  absl::Duration next_due;
};

struct WorkQueue {
  // A plural, for the log and for WakeWorkers.
  std::string name;
  db::Pool& pool;
  // Finds what is due, and keeps other replicas from it. One thread at a time calls this.
  std::function<absl::StatusOr<DueWork>(db::Transaction&)> claim;
  db::Access claim_access = db::Access::kWrite;
  int threads = 1;
  absl::Duration claim_timeout = absl::Seconds(5);
  // The least time from one claim to the next.
  absl::Duration claim_gap;
};

// A queue that runs `work` in a transaction at once, and then after each `interval`.
WorkQueue Periodically(std::string name, db::Pool& pool, absl::Duration interval,
                       std::function<absl::Status(db::Transaction&)> work);

// Has every replica look at the queue of this name once `tx` commits.
absl::Status WakeWorkers(db::Transaction& tx, const std::string& queue);

// No jobs. `select_time` is a fixed query for one time, which is null for never.
absl::StatusOr<DueWork> NothingDueUntil(db::Transaction& tx, absl::string_view select_time,
                                        const std::vector<db::Param>& params = {});

// Runs queues until it is destroyed. Whatever they refer to must outlive it.
class Workers {
 public:
  Workers(db::Database& database, std::vector<WorkQueue> queues);
  ~Workers();

 private:
  class Runner;

  std::vector<std::unique_ptr<Runner>> runners_;
  // Last, so that it wakes no runner that has gone.
  std::optional<db::Listener> listener_;
};

}  // namespace serin::admin
