#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"

#include "common/model/id.h"
#include "common/net/rpc/channel.h"
#include "config-service/core/replica/freshness_gate.h"
#include "serin/internal/v1/registry.pb.h"

namespace serin::config {

// The thread that takes registrations and heartbeats to the admin service. What comes while one
// call is under way goes in the next, so batches grow with the load. Thread-safe; never blocks.
class Forwarder {
 public:
  // Gets the revision that has the operation, once this replica has that too or cannot catch up.
  using Done = std::function<void(const absl::StatusOr<int64_t>&)>;
  struct Pending;
  using Ticket = std::shared_ptr<Pending>;

  // `admin` and `gate` must outlive it.
  Forwarder(const rpc::Channel& admin, Id environment, std::string replica_id, FreshnessGate& gate);
  ~Forwarder();

  // Tries until `deadline`. Calls `done` once, perhaps before returning, unless it is released.
  Ticket Submit(internal::v1::InstanceOperation operation, absl::Time deadline, Done done);
  // For a stream's registration: takes it back, and removes the instance if it may have been
  // stored.
  void Release(const Ticket& ticket);
  // An urgent one is not kept waiting for others. Fails, though it is kept, while calls do not get
  // through, since another replica's may.
  absl::Status Heartbeat(const std::string& instance_key, bool urgent);

  // Makes a last try for what is waiting, and fails the rest and all that comes later.
  void Stop();

 private:
  struct Batch {
    std::vector<Ticket> operations;
    std::vector<std::string> heartbeats;
  };

  void Run();
  bool HasWork() const ABSL_SHARED_LOCKS_REQUIRED(mutex_);
  Batch TakeBatch();
  absl::Status Send(const Batch& batch, absl::Duration timeout);
  void Answer(const Batch& batch, const internal::v1::ReportInstancesResponse& response);
  // Queues the batch again, then fails what is due by `time`.
  void PutBack(Batch batch, const absl::Status& why, absl::Time time);

  const rpc::Channel& admin_;
  const Id environment_;
  const std::string replica_id_;
  FreshnessGate& gate_;
  int64_t sequence_ = 0;

  mutable absl::Mutex mutex_;
  std::deque<Ticket> queue_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_set<std::string> heartbeats_ ABSL_GUARDED_BY(mutex_);
  bool urgent_ ABSL_GUARDED_BY(mutex_) = false;
  bool cut_off_ ABSL_GUARDED_BY(mutex_) = false;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

}  // namespace serin::config
