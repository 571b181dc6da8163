#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "absl/synchronization/mutex.h"

#include "common/base/clock.h"
#include "config-service/core/delivery/nacos_interests.h"
#include "config-service/core/discovery/discovery.h"
#include "config-service/protocols/nacos/grpc/part.h"

namespace serin::config::nacos_api {

// A request for a service's instances, with the names as the client spelled them.
struct ListRequest {
  static absl::StatusOr<ListRequest> From(const Id& environment, const std::string& tenant,
                                          const std::string& group, const std::string& service,
                                          const std::string& clusters, bool healthy_only);

  // The client files lists under these.
  std::tuple<std::string, std::string, std::string, std::string> key() const {
    return {name.tenant.str(), group, service, clusters};
  }

  std::string group;
  std::string service;
  std::string clusters;
  ResourceName name;
  Selection selection;
  Caller caller;
};

// A connection's subscriptions. There is no queue: each is sent its latest list. One that may no
// longer be read is silent until it may, so that the connection's instances stay. Thread-safe.
class Subscriptions final : public Part {
 public:
  Subscriptions(std::weak_ptr<Line> line, Discovery& discovery, const Clock& clock)
      : Part(std::move(line)),
        discovery_(discovery),
        clock_(clock),
        interests_(discovery.subscribers()) {}

  // Each answers with the list as it is now.
  absl::Status Query(const ListRequest& request, Responder& responder);
  absl::Status Subscribe(const ListRequest& request, Responder& responder);
  absl::Status Unsubscribe(const ListRequest& request, Responder& responder);

  void WakeFor(const Topics& changed) override;
  void Tick();
  std::optional<Push> NextPush(const std::string& request_id);
  void Acknowledge(const std::string& request_id);
  void End();

 private:
  using Key = decltype(ListRequest().key());

  struct Subscription {
    ListRequest request;
    // Of the last list that it was sent.
    size_t digest = 0;
    // Of the push that has yet to be acknowledged, if any.
    std::string request_id;
    // When to send the list though it has not changed.
    absl::Time repeat_time = absl::InfiniteFuture();
    // Go and Python discard a list that is not newer than their last, which may have come from a
    // replica whose clock is ahead. So until then, an acknowledgement settles nothing.
    absl::Time settle_time;
  };

  JsonParts InfoOf(const ListRequest& request, const Listing& listing)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Answer(const ListRequest& request, const Discovery::Listed& listed, Responder& responder)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Repeat(Subscription& subscription, absl::Time time) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Discovery& discovery_;
  const Clock& clock_;
  absl::Mutex mutex_;
  std::map<Key, Subscription> subscriptions_ ABSL_GUARDED_BY(mutex_);
  NacosInterests<Key> interests_ ABSL_GUARDED_BY(mutex_);
  std::set<Key> to_push_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, Key> unacknowledged_ ABSL_GUARDED_BY(mutex_);
  absl::Time next_repeat_time_ ABSL_GUARDED_BY(mutex_) = absl::InfiniteFuture();
  int64_t last_list_ms_ ABSL_GUARDED_BY(mutex_) = 0;
  bool has_ended_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace serin::config::nacos_api
