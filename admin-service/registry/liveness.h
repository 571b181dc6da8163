#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"

#include "admin-service/registry/instance_record.h"

namespace serin::admin {

// Decides which of an environment's ephemeral instances are alive. Reads no clock or store.
//
// Silence counts only while some config replica is heard, and a new Liveness gives every instance
// its full time. So an outage of Serin itself never looks like the death of all that use it.
class Liveness {
 public:
  enum class Health : uint8_t { kHealthy, kUnhealthy, kRemoved };

  // The health that the instance with `key` should now be stored with.
  struct Transition {
    bool operator==(const Transition&) const = default;

    std::string key;
    Health health;
  };

  // `grace` is how long the instances of a silent replica have to reconnect to another.
  explicit Liveness(absl::Duration grace) : grace_(grace) {}

  // Call for each report of a config replica.
  void RecordReport(const std::string& replica_id, absl::Time now);
  void RecordHeartbeat(const std::string& key);
  // Tells it what is now stored for `key`. Counts as a sign of life unless the instance is
  // unhealthy.
  void Track(const std::string& key, const InstanceRecord& record);

  // Whether replicas have been heard without a break for the grace period, so that all whom an
  // outage kept from registering have had their chance.
  bool has_settled() const { return listened_ - listened_at_break_ >= grace_; }
  // Whether an unhealthy instance has been heard from.
  bool has_revivals() const { return !revived_.empty(); }
  // The changes to store. Each is returned again until Track confirms it. Without `check_timeouts`,
  // only those of unhealthy instances that have been heard from.
  std::vector<Transition> DueTransitions(bool check_timeouts, size_t at_most);

 private:
  struct Tracked {
    // Empty for an instance that is kept alive by heartbeats, and not by a stream.
    std::string replica_id;
    bool healthy = true;
    absl::Duration heard;
    absl::Duration unhealthy_after;
    absl::Duration remove_after;
  };

  absl::Duration grace_;
  // A clock that runs only while some replica is heard. The other points in time are read from it.
  absl::Duration listened_;
  absl::Duration listened_at_break_;
  absl::Time last_report_time_ = absl::InfinitePast();
  absl::flat_hash_map<std::string, absl::Duration> replicas_heard_;
  absl::flat_hash_map<std::string, Tracked> instances_;
  absl::flat_hash_set<std::string> revived_;
};

}  // namespace serin::admin
