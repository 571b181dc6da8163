#include "config-service/protocols/nacos/grpc/subscriptions.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"

#include "common/base/macros.h"
#include "common/model/limits.h"
#include "common/model/registry/names.h"

namespace serin::config::nacos_api {
namespace {

constexpr absl::Duration kTimeToAcknowledge = absl::Seconds(5);
// How far apart replicas' clocks may be without a client missing a list.
constexpr absl::Duration kTimeToSettle = absl::Seconds(4);
// For the clients that poll as well.
constexpr absl::Duration kGrpcPollInterval = absl::Seconds(10);

Responder::NoteUnread Noting(const Discovery::Listed& listed) {
  return [listed](net::SlowReaders::Disconnect disconnect) {
    return listed.Sending(*ServiceInfoTail(*listed.listing), std::move(disconnect));
  };
}

}  // namespace

absl::StatusOr<ListRequest> ListRequest::From(const Id& environment, const std::string& tenant,
                                              const std::string& group, const std::string& service,
                                              const std::string& clusters, bool healthy_only) {
  ListRequest request{group, service, clusters};
  ASSIGN_OR_RETURN(request.name, registry::ServiceName(environment, tenant, group, service));
  ASSIGN_OR_RETURN(request.selection,
                   Selection::From(absl::StrSplit(clusters, ',', absl::SkipWhitespace()),
                                   healthy_only, /*labels=*/{}));
  return request;
}

JsonParts Subscriptions::InfoOf(const ListRequest& request, const Listing& listing) {
  // Not a revision, since clients come with Nacos's times in memory and on disk.
  last_list_ms_ = std::max(last_list_ms_ + 1, absl::ToUnixMillis(clock_.Now()));
  return {ServiceInfoHead(request.service, request.group, request.clusters, kGrpcPollInterval,
                          last_list_ms_),
          ServiceInfoTail(listing)};
}

void Subscriptions::Answer(const ListRequest& request, const Discovery::Listed& listed,
                           Responder& responder) {
  responder.Succeed(Json::object(), "serviceInfo", InfoOf(request, *listed.listing),
                    Noting(listed));
}

absl::Status Subscriptions::Query(const ListRequest& request, Responder& responder) {
  const absl::MutexLock lock(&mutex_);
  ASSIGN_OR_RETURN(const auto listed,
                   discovery_.List(request.caller, request.name, request.selection));
  Answer(request, listed, responder);
  return absl::OkStatus();
}

absl::Status Subscriptions::Subscribe(const ListRequest& request, Responder& responder) {
  const absl::MutexLock lock(&mutex_);
  if (has_ended_) return absl::UnavailableError("the connection has ended");
  // First, so that a refused request leaves nothing behind.
  RETURN_IF_ERROR(discovery_.List(request.caller, request.name, request.selection).status());
  const bool is_new = !subscriptions_.contains(request.key());
  RETURN_IF_ERROR(limits::CheckCount("subscriptions of a connection",
                                     subscriptions_.size() + (is_new ? 1 : 0),
                                     limits::kServicesPerNacosConnection));
  Subscription& subscription = subscriptions_[request.key()];
  subscription.request = request;
  // Before the answer, so that no change falls between the two.
  interests_.Set(shared_from_this(), request.key(),
                 {{registry::ServiceKey(request.name), request.caller.app.key()}});
  ASSIGN_OR_RETURN(const auto listed,
                   discovery_.List(request.caller, request.name, request.selection));
  Answer(request, listed, responder);
  subscription.digest = listed.listing->digest();
  subscription.settle_time = clock_.Now() + kTimeToSettle;
  // A client that subscribes again after a reconnect ignores the answer, and waits for a push.
  to_push_.insert(request.key());
  return absl::OkStatus();
}

absl::Status Subscriptions::Unsubscribe(const ListRequest& request, Responder& responder) {
  {
    const absl::MutexLock lock(&mutex_);
    if (const auto gone = subscriptions_.extract(request.key())) {
      unacknowledged_.erase(gone.mapped().request_id);
      to_push_.erase(gone.key());
      interests_.Erase(gone.key());
    }
  }
  return Query(request, responder);
}

void Subscriptions::WakeFor(const Topics& changed) {
  {
    const absl::MutexLock lock(&mutex_);
    for (const Key& key : interests_.ConcernedBy(changed)) {
      const Subscription& subscription = subscriptions_.at(key);
      const ListRequest& request = subscription.request;
      const auto listed = discovery_.List(request.caller, request.name, request.selection);
      if (listed.ok() && listed->listing->digest() != subscription.digest) to_push_.insert(key);
    }
  }
  Flush();
}

void Subscriptions::Tick() {
  {
    const absl::MutexLock lock(&mutex_);
    const absl::Time now = clock_.Now();
    if (now < next_repeat_time_) return;
    next_repeat_time_ = absl::InfiniteFuture();
    for (auto& [key, subscription] : subscriptions_) {
      const bool is_due = subscription.repeat_time <= now;
      if (is_due) to_push_.insert(key);
      Repeat(subscription, is_due ? absl::InfiniteFuture() : subscription.repeat_time);
    }
  }
  Flush();
}

void Subscriptions::Repeat(Subscription& subscription, absl::Time time) {
  subscription.repeat_time = time;
  next_repeat_time_ = std::min(next_repeat_time_, time);
}

std::optional<Push> Subscriptions::NextPush(const std::string& request_id) {
  const absl::MutexLock lock(&mutex_);
  while (!to_push_.empty()) {
    const Key key = to_push_.extract(to_push_.begin()).value();
    Subscription& subscription = subscriptions_.at(key);
    const ListRequest& request = subscription.request;
    const auto listed = discovery_.List(request.caller, request.name, request.selection);
    if (!listed.ok()) continue;
    subscription.digest = listed->listing->digest();
    unacknowledged_.erase(std::exchange(subscription.request_id, request_id));
    unacknowledged_[request_id] = key;
    Repeat(subscription, clock_.Now() + kTimeToAcknowledge);
    return Push{"NotifySubscriberRequest",
                WithField(PushFields(request_id), "serviceInfo", InfoOf(request, *listed->listing)),
                Noting(*listed)};
  }
  return std::nullopt;
}

void Subscriptions::Acknowledge(const std::string& request_id) {
  const absl::MutexLock lock(&mutex_);
  const auto pushed = unacknowledged_.extract(request_id);
  if (!pushed) return;
  Subscription& subscription = subscriptions_.at(pushed.mapped());
  const bool is_settled = clock_.Now() >= subscription.settle_time;
  Repeat(subscription, is_settled ? absl::InfiniteFuture() : subscription.settle_time);
}

void Subscriptions::End() {
  const absl::MutexLock lock(&mutex_);
  has_ended_ = true;
  interests_.End(shared_from_this());
  subscriptions_.clear();
  to_push_.clear();
  unacknowledged_.clear();
}

}  // namespace serin::config::nacos_api
