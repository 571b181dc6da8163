#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/config/catalog/namespaces.h"
#include "serin/internal/v1/config.pb.h"

// Reads what config replicas have reported about themselves and their clients.
namespace serin::admin {

struct StoredSession {
  // Whether this records attempts to open a stream, which were refused for lack of an access key.
  bool was_refused() const {
    return session.presence() == internal::v1::ClientSession::PRESENCE_REFUSED;
  }

  internal::v1::ClientSession session;
  // Whether it has a stream or a long poll, and so hears of changes.
  bool watching = false;
  // Whether its config replica has stopped or gone silent, which says nothing about its own health.
  bool replica_lost = false;
  absl::Time connect_time;
  absl::Time update_time;
  std::optional<absl::Time> depart_time;
  // For a client that long-polls, whose one session lasts through its restarts: when it last
  // stopped polling, and when it last started.
  absl::Time poll_end_time = absl::InfinitePast();
  absl::Time start_time = absl::InfinitePast();
  // Set by VisitClients: whether a rollout may pick it, and its app exists.
  bool counts_in_rollouts = false;
};

// The sessions that ask for a namespace of this id and could be served `ns`, in the order of their
// ids, from the one after `after_id`.
absl::StatusOr<std::vector<StoredSession>> LoadSessions(db::Transaction& tx, const Namespace& ns,
                                                        absl::Time departed_since,
                                                        const std::string& after_id, int64_t most);

// The live sessions that are not refused. Unless empty, `app` and `ns` keep only that app's, and
// only those that ask for a namespace of that id. Only the member `session` is set.
absl::StatusOr<std::vector<StoredSession>> LoadServedSessions(db::Transaction& tx,
                                                              int64_t environment_id,
                                                              const Id& app = {},
                                                              const Id& ns = {});

// The live sessions that are served any of `namespaces`: how many, and the first few. Those of
// `except_app` do not count, unless it is empty.
struct LiveClients {
  int64_t count = 0;
  std::vector<v1::Client> some;
};
absl::StatusOr<LiveClients> FindLiveClients(db::Transaction& tx,
                                            const std::vector<ResourceName>& namespaces,
                                            const Id& except_app);

absl::StatusOr<int> CountLiveReplicas(db::Transaction& tx, int64_t environment_id);
// Whether some replica is live, and each one that serves anything has got as far as `revision`.
absl::StatusOr<bool> AllReplicasServe(db::Transaction& tx, int64_t environment_id,
                                      int64_t revision);
// When the live replica that has been quiet the longest last reported. Unset if none is live.
absl::StatusOr<std::optional<absl::Time>> OldestReplicaReport(db::Transaction& tx,
                                                              int64_t environment_id);

}  // namespace serin::admin
