#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/registry/instance_store.h"
#include "admin-service/registry/liveness.h"
#include "admin-service/registry/owner_store.h"
#include "common/base/clock.h"
#include "common/db/pool.h"
#include "common/net/client/dial.h"

namespace serin::admin {

struct OwnerOptions {
  AdminReplica self;
  // How long the instances of a lost config replica stay.
  absl::Duration grace;
  // How long an overlay outlives its instance.
  absl::Duration retention;
  // For reaching the replica that is the owner.
  dial::Tls tls;
  const Clock* clock = &SystemClock();
};

// This replica as the owner of one environment's registry, which it becomes when a report finds the
// lease free. It has no thread: reports drive it, and without them nothing should expire anyway.
// Thread-safe.
class Owner {
 public:
  using Request = internal::v1::ReportInstancesRequest;
  using Response = internal::v1::ReportInstancesResponse;

  // The admin replica that has the lease, and should get the report.
  struct OtherOwner {
    std::string address;
  };

  // `pool` and `options` must outlive it.
  Owner(db::Pool& pool, const OwnerOptions& options, Id environment)
      : pool_(pool), options_(options), environment_(std::move(environment)) {}

  absl::StatusOr<std::variant<Response, OtherOwner>> HandleReport(const Request& request,
                                                                  absl::Time deadline);

 private:
  // Kept in memory for as long as it is certain that no other replica has been the owner.
  struct LeaseState {
    int64_t environment_id = 0;
    int64_t fence = 0;
    Liveness liveness;
    absl::Time check_time = absl::InfinitePast();
    absl::Time sweep_time = absl::InfinitePast();
    int64_t revision = 0;
    int64_t revision_at_sweep = 0;
  };

  // What a transaction did. It goes into the LeaseState only after the commit.
  struct TransactionResult {
    std::optional<OtherOwner> other_owner;
    int64_t fence = 0;
    bool checked = false;
    bool swept = false;
    InstanceRecords touched;
    Response response;
  };

  bool IsLate(const Request& request, absl::Time now);
  void RecordSignsOfLife(const Request& request, absl::Time now);
  absl::Status RunTransaction(db::Transaction& tx, const Request& request, absl::Time now,
                              TransactionResult& result);
  absl::Status BeginLease(const LockedRegistry& registry);
  void RecordCommit(const TransactionResult& result, absl::Time now);

  db::Pool& pool_;
  const OwnerOptions& options_;
  const Id environment_;
  // Guards the rest, and is held through a transaction.
  std::timed_mutex mutex_;
  std::unique_ptr<LeaseState> lease_;
  // By replica: its last report's number, and when that came.
  absl::flat_hash_map<std::string, std::pair<int64_t, absl::Time>> sequences_;
};

}  // namespace serin::admin
