#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/gates/observe_clients.h"
#include "admin-service/gates/series.h"
#include "serin/internal/v1/rollouts.pb.h"

namespace serin::admin {

// Brings a rollout its clients' traffic, round by round, from whichever source covers more of them:
// their own reports, or the environment's Prometheus. It starts with their past, and never waits.
class TrafficFeed {
 public:
  // Gives the answer to a call, or null while that is under way.
  using Ask = std::function<const absl::StatusOr<outbound::Answer>*(const std::string& key,
                                                                    outbound::Request)>;

  // All must outlive it.
  TrafficFeed(db::Transaction& tx, const Namespace& parent,
              const std::vector<Observation>& observations,
              const std::vector<verdict::Member>& members, absl::Time now,
              internal::v1::WatchMemory& watch)
      : tx_(tx),
        parent_(parent),
        observations_(observations),
        members_(members),
        now_(now),
        fleet_(watch.fleet()),
        feed_(*watch.mutable_feed()) {}

  // The rounds that have ended since the judge's last.
  absl::StatusOr<std::vector<verdict::Round>> Read(const Ask& ask);

  // Zero while there is no source.
  absl::Duration interval() const { return absl::Milliseconds(feed_.interval_ms()); }
  // For people. Empty while there is none.
  std::string source() const;
  // Whether it has yet to bring the clients' past, or to find that there is none.
  bool is_starting() const;
  // Why there is no recent traffic, though there should be. May be empty. Ask after the judge has
  // taken the rounds.
  std::string trouble() const;

 private:
  absl::Status Search(const Ask& ask);
  absl::StatusOr<std::vector<verdict::Round>> ReadPrometheus(const Ask& ask);
  RoundTimes RoundsDueAt(absl::Time time) const;

  db::Transaction& tx_;
  const Namespace& parent_;
  const std::vector<Observation>& observations_;
  const std::vector<verdict::Member>& members_;
  const absl::Time now_;
  const internal::v1::FleetMemory& fleet_;
  internal::v1::WatchMemory::Feed& feed_;
};

// The request for the Prometheus of the target's environment, and its endpoint's id. NOT_FOUND if
// there is none that the target may use.
absl::StatusOr<std::pair<outbound::Request, std::string>> MetricsEndpointOf(
    db::Transaction& tx, const ResourceName& target);

// Whether a rollout in `parent` would have traffic to compare. Asks Prometheus between two runs of
// the transaction, and fails if that does not answer.
absl::StatusOr<bool> HasMeasuredTraffic(db::Transaction& tx, const Namespace& parent,
                                        const std::vector<Observation>& observations);

}  // namespace serin::admin
