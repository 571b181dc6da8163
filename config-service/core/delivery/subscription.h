#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"

#include "config-service/core/delivery/hub.h"
#include "config-service/core/delivery/requester.h"
#include "config-service/core/delivery/views.h"
#include "config-service/core/tracking/session.h"
#include "config-service/core/tracking/traffic_book.h"

namespace serin::config {

class Delivery;

struct WatchRequest {
  struct Namespace {
    // As the client spelled it.
    std::string name;
    Id id;
    // The view that the client holds. May be empty.
    std::string view_id;
  };

  Requester requester;
  std::vector<Namespace> namespaces;
  // Whether the client says of each view that it has applied or rejected it.
  bool will_report = false;
  bool cannot_reject = false;
};

// What to send a watching client next.
struct Push {
  struct Update {
    // As the client spelled it. It lasts as long as the subscription.
    absl::string_view name;
    // Null if nothing is published.
    std::shared_ptr<const View> view;
    // What the client holds. Null if that is not known, and it needs the whole view.
    std::shared_ptr<const View> base;
  };

  int64_t revision = 0;
  absl::InlinedVector<Update, 2> updates;
};

// What one stream watches, and what it was last sent. There is no queue: the next push is always
// the step from there to the latest state. Delivery::Watch makes it. Not thread-safe.
class Subscription {
 public:
  // Has `watcher` woken by changes from now on. Carries over what was sent under the subscription
  // that this one replaces, which may be null.
  void Begin(const std::shared_ptr<Watcher>& watcher, const Subscription* replaced);

  // What to send now, if anything. It is then taken to have been sent. Fails once the client may no
  // longer read.
  absl::StatusOr<std::optional<Push>> Next();
  // The views that it was last sent. Null for a namespace that has none.
  std::vector<std::shared_ptr<const View>> Sent() const;

  // Notes that the client has applied or rejected a view, or is retrying it. A report about any
  // view but the last one sent is ignored. Without `running_releases`, it is taken to run the last
  // view that it applied.
  void Report(const Id& ns, const std::string& view_id, v1::Client::State state,
              const std::string& reason, std::vector<std::string> running_releases = {});
  void ReportTraffic(const TrafficBook::Sample& sample);

  // Tells the tracker if `session`, which must call Describe, would say something new.
  void Track(const std::shared_ptr<const Session>& session);
  void Describe(internal::v1::ClientSession& session) const;
  // Tells the tracker that the stream has ended, and has `session` described one last time.
  void End(const std::shared_ptr<const Session>& session);

 private:
  friend class Delivery;

  struct Watched {
    // Notes that `view`, made of `layers`, is being sent. Returns the view that the client holds,
    // if that is known.
    std::shared_ptr<const View> MoveTo(const std::shared_ptr<const View>& view,
                                       const Layers& layers, ViewCache& views);

    // As the client spelled it.
    std::string name;
    Id ns;
    // What the client said it holds. Used until the subscription has been answered.
    std::string claimed_view_id;
    std::shared_ptr<const View> sent;
    // What the client has made of `sent`.
    v1::Client::State state = v1::Client::STATE_DELIVERED;
    std::string reason;
    // Of the view that the client runs.
    std::vector<std::string> running_releases;
    // Whether `sent` came because of a release, and not of a rule or of subscribing.
    bool is_new_release = false;
  };

  struct Resolution {
    int64_t revision = 0;
    std::string access_key;
    // For each of `watched_`.
    absl::InlinedVector<Layers, 2> layers;
  };

  Subscription(Delivery& delivery, WatchRequest request);

  // What the client is to be served now. A refusal for secrets is told to the tracker.
  absl::StatusOr<Resolution> Resolve() const;
  internal::v1::ClientSession DescribeRefusal(const State& state,
                                              const absl::Status& refusal) const;
  void MaskReasonsAgain();
  std::string WithoutSecrets(const Watched& rejected, const std::string& reason) const;

  Delivery* delivery_;
  Requester requester_;
  // The id of the key that admits it.
  std::string access_key_;
  bool will_report_ = false;
  bool cannot_reject_ = false;
  bool has_news_ = false;
  // When Next was last called. Every release of what is watched leads to a call.
  absl::Time last_look_ = absl::InfiniteFuture();
  std::vector<Watched> watched_;
};

}  // namespace serin::config
