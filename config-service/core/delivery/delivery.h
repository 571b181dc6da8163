#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

#include "common/base/clock.h"
#include "common/base/runtime/metrics.h"
#include "common/net/server/slow_readers.h"
#include "config-service/core/delivery/hub.h"
#include "config-service/core/delivery/long_poll.h"
#include "config-service/core/delivery/nacos_lookup.h"
#include "config-service/core/delivery/requester.h"
#include "config-service/core/delivery/subscription.h"
#include "config-service/core/delivery/views.h"
#include "config-service/core/replica/freshness_gate.h"
#include "config-service/core/replica/replica.h"
#include "config-service/core/tracking/tracker.h"

namespace serin::config {

struct FetchRequest {
  Requester requester;
  Id ns;
  // Whether its client goes on to watch by long polls.
  bool will_poll = false;
  // The address that those polls have if they claim none.
  std::optional<IpAddress> sender;
  // Whether its client holds nothing yet, as when it has just started.
  bool is_cold = false;
};

struct FetchResult {
  std::shared_ptr<const View> view;
  // The replica's.
  int64_t revision = 0;
  // For a client that will poll: the revision at which a poll for the namespace has no news.
  int64_t poll_revision = 0;
};

// Has only the namespaces of which the client is served something.
using ViewsById = absl::flat_hash_map<Id, std::shared_ptr<const View>>;

// For a client that takes whichever of some namespaces exist, and does not watch them.
struct FetchManyRequest {
  Requester requester;
  std::vector<Id> namespaces;
  // Any app can make a public namespace of a name that the client merely tries. So one counts only
  // if it belongs to one of these apps, or the client's own app overrides it.
  std::vector<Id> trusted_apps;
  // Fails the fetch if the views are no use to the client, which is then not tracked. May be null.
  std::function<absl::Status(const ViewsById&)> check;
};

// The one way from a client of any protocol to its configuration: wait until the replica is as
// recent as the client, admit it, resolve its view, and track it. An adapter only parses and
// encodes, and has no other access to the replica. Thread-safe, and never blocks.
//
// `seen` is the highest revision that the client has seen. `done` is called once, perhaps before
// the method returns, and perhaps on another thread.
class Delivery {
 public:
  template <typename Result>
  using Done = std::function<void(absl::StatusOr<Result>)>;

  // All must outlive it.
  Delivery(const Replica& replica, FreshnessGate& gate, Tracker& tracker,
           net::SlowReaders& slow_readers, const Clock& clock)
      : replica_(replica),
        gate_(gate),
        tracker_(tracker),
        slow_readers_(slow_readers),
        clock_(clock) {}

  // Gives the client's current view, or NOT_PUBLISHED.
  void Fetch(FetchRequest request, int64_t seen, Done<FetchResult> done);
  // Gives its views as of one revision. A refusal of one namespace refuses them all.
  void FetchMany(FetchManyRequest request, int64_t seen, Done<ViewsById> done);
  // For a client that is pushed each new view.
  void Watch(WatchRequest request, int64_t seen, Done<Subscription> done);
  // For a client that is only told that something has changed, and then fetches.
  void Poll(Requester requester, std::vector<Cursor> cursors, Done<LongPoll> done);

  // For a Nacos client without a connection. Null if nothing is published. NacosListens watches.
  absl::StatusOr<std::shared_ptr<const View>> FetchByNacosName(const NacosRequester& requester,
                                                               const nacos::ConfigName& name);
  // Calls `done` once the replica has `revision`, or has all that the database had at this call.
  void AwaitRevision(int64_t revision, FreshnessGate::Done done);
  void CheckDatabase(FreshnessGate::Done done) { AwaitRevision(INT64_MAX, std::move(done)); }

  // Notes that a client has yet to take `view`. It may be disconnected once that is out of date.
  net::SlowReaders::Reading Sending(const std::shared_ptr<const View>& view,
                                    net::SlowReaders::Disconnect disconnect) const;
  // The same for an answer that is made for one client, and so always counts against the budget.
  net::SlowReaders::Reading SendingUnshared(size_t bytes,
                                            net::SlowReaders::Disconnect disconnect) const {
    return slow_readers_.Add({.bytes = bytes}, std::move(disconnect));
  }

  // For the thread that syncs the replica, after each sync.
  void OnChange(const Topics& changed);
  // Frees what no client needs any more. Call it about once a second.
  void Sweep() { views_.Sweep(); }

  bool is_loaded() const { return replica_.revision().has_value(); }
  const Id& environment() const { return replica_.environment(); }
  const Clock& clock() const { return clock_; }
  Hub& streams() { return streams_; }
  Hub& polls() { return polls_; }
  const metrics::Counter& applied() const { return applied_; }
  const metrics::Counter& rejected() const { return rejected_; }

 private:
  friend class LongPoll;
  friend class NacosListens;
  friend class Subscription;

  // Admits the requester, and then calls `reader` with the same state and the id of its access key.
  absl::Status ReadAs(
      const Requester& requester,
      absl::FunctionRef<absl::Status(const State&, const std::string& access_key)> reader) const;
  NacosLookup LookUp(const NacosRequester& requester, const nacos::ConfigName& name);
  void TrackFetch(const NacosLookup& found, bool will_poll);
  absl::StatusOr<FetchResult> FetchNow(const FetchRequest& request);
  absl::StatusOr<ViewsById> FetchManyNow(const FetchManyRequest& request);

  const Replica& replica_;
  FreshnessGate& gate_;
  Tracker& tracker_;
  net::SlowReaders& slow_readers_;
  const Clock& clock_;
  ViewCache views_;
  Hub streams_;
  Hub polls_;
  const metrics::Counter applied_{"serin_applied_total",
                                  "Views that clients have reported as applied"};
  const metrics::Counter rejected_{"serin_rejected_total", "Views that clients have rejected"};
  const metrics::DurationHistogram publish_to_applied_{
      "serin_publish_to_applied_seconds",
      "From a release to a connected client's report that it has applied it"};
};

}  // namespace serin::config
