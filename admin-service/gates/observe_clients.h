#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/config/catalog/namespaces.h"
#include "serin/v1/clients.pb.h"

namespace serin::admin {

// One client's session, as evidence about a change that is being rolled out.
struct Observation {
  v1::Client client;
  std::string session_id;
  // Whether the last view that it was sent has the change, and whether it should have it now.
  bool has_change = false;
  bool should_have_change = false;
  // Whether it reports each release as applied or rejected.
  bool reports = false;
  // False for a client that fetches, and may long-poll.
  bool streams = false;
  // For a client that long-polls, whose one session lasts through its restarts: when it last
  // stopped polling, and when it last started.
  absl::Time poll_end_time = absl::InfinitePast();
  absl::Time start_time = absl::InfinitePast();
  // False if the client is unidentified, so that it counts neither for nor against the change.
  bool counts = true;
};

// One observation for each client of the branch's parent that is live or left after `since`, except
// for those on other branches. The change is the branch's release; once that is promoted, every
// client of the parent should have it.
absl::StatusOr<std::vector<Observation>> ObserveClients(db::Transaction& tx,
                                                        const Namespace& branch, absl::Time since);
// The same for the change that became release `promotion` of `parent`. `branch` is the one that it
// came from.
absl::StatusOr<std::vector<Observation>> ObservePromoted(db::Transaction& tx,
                                                         const Namespace& parent, int64_t promotion,
                                                         const Id& branch, absl::Time since);

}  // namespace serin::admin
