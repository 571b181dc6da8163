#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/limits.h"
#include "common/model/resource_name.h"
#include "common/net/rpc/bytes.h"
#include "config-service/protocols/serin/frames.h"
#include "config-service/protocols/serin/streams.h"

namespace serin::config {
namespace {

class WatchStream final : public Stream, public Session {
 public:
  WatchStream(Delivery& delivery, Origin origin)
      : delivery_(delivery), origin_(std::move(origin)) {}

  void Wake() override {
    const absl::MutexLock lock(&mutex_);
    if (!subscription_) return;
    stale_ = true;
    // Only now, since views are replaced only by a change, which few writes are slow enough to see.
    NoteUnread([this, &sent = *subscription_](const net::SlowReaders::Disconnect& disconnect) {
      std::vector<net::SlowReaders::Reading> unread;
      for (const auto& view : sent.Sent()) unread.push_back(delivery_.Sending(view, disconnect));
      return unread;
    });
    OnWritable();
  }

  void Describe(internal::v1::ClientSession& session) const override {
    const absl::MutexLock lock(&mutex_);
    // If the replica ended it, its client has not left, and is expected at another.
    const bool has_left = ending() && *ending() != ReplicaIsStopping();
    session.set_id(id_);
    session.set_presence(has_left ? internal::v1::ClientSession::PRESENCE_DEPARTED
                                  : internal::v1::ClientSession::PRESENCE_STREAMING);
    session.set_said_goodbye(said_goodbye_);
    if (subscription_) subscription_->Describe(session);
  }

 private:
  std::shared_ptr<WatchStream> self() {
    return std::static_pointer_cast<WatchStream>(shared_from_this());
  }

  absl::Status OnRequest(const grpc::ByteBuffer& bytes) override {
    client::v1::WatchRequest request;
    if (!request.ParseFromString(rpc::FromBuffer(bytes))) {
      return Error(reasons::kInvalidField, "the message is not a WatchRequest with UTF-8 text");
    }
    if (request.has_subscribe()) return OnSubscribe(request.subscribe());

    const absl::MutexLock lock(&mutex_);
    if (!subscription_) return Error(reasons::kInvalidField, "the first message must subscribe");
    // A kind of request from a newer client is passed over.
    if (request.has_report()) {
      ASSIGN_OR_RETURN(const v1::Client::State state, StateAfter(request.report()));
      ASSIGN_OR_RETURN(std::vector<std::string> running, RunningReleasesIn(request.report()));
      RETURN_IF_ERROR(Note(request.report(), state, std::move(running)));
    }
    if (request.has_trouble()) RETURN_IF_ERROR(Note(request.trouble(), v1::Client::STATE_RETRYING));
    if (request.has_traffic()) RETURN_IF_ERROR(Note(request.traffic()));
    if (request.has_goodbye()) {
      said_goodbye_ = true;
      EndLocked(absl::OkStatus());
      return absl::OkStatus();
    }
    if (request.has_ping() && CanWrite()) Write(rpc::ToBuffer(""));
    subscription_->Track(self());
    ReadNext();
    return absl::OkStatus();
  }

  // A client that has nothing more to say, like grpcurl, may still listen.
  absl::Status OnEndOfRequests() override {
    const absl::MutexLock lock(&mutex_);
    if (subscription_) return absl::OkStatus();
    return Error(reasons::kInvalidField, "the stream ended without subscribing");
  }

  void OnDone() override {
    const absl::MutexLock lock(&mutex_);
    if (subscription_) subscription_->End(self());
  }

  static absl::StatusOr<v1::Client::State> StateAfter(const client::v1::Report& report) {
    if (report.outcome() == client::v1::Report::OUTCOME_APPLIED)
      return report.needs_restart() ? v1::Client::STATE_NEEDS_RESTART : v1::Client::STATE_APPLIED;
    if (report.outcome() == client::v1::Report::OUTCOME_REJECTED) return v1::Client::STATE_REJECTED;
    return Error(reasons::kInvalidField, "a report's outcome must be applied or rejected");
  }

  template <typename Report>
  absl::Status Note(const Report& report, v1::Client::State state,
                    std::vector<std::string> running = {}) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    ASSIGN_OR_RETURN(const Id ns, NamespaceAskedFor(report.namespace_()));
    subscription_->Report(ns, report.view_id(), state, report.reason(), std::move(running));
    return absl::OkStatus();
  }

  static absl::StatusOr<std::vector<std::string>> RunningReleasesIn(
      const client::v1::Report& report) {
    constexpr size_t kMostLayers = 4;
    RETURN_IF_ERROR(
        limits::CheckCount("running releases", report.running_releases_size(), kMostLayers));
    std::vector<std::string> names;
    for (const std::string& text : report.running_releases()) {
      ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kRelease}));
      names.push_back(name.str());
    }
    return names;
  }

  absl::Status Note(const client::v1::Traffic& traffic) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    constexpr size_t kMostBuckets = 32;
    const auto& buckets = traffic.latency_buckets();
    RETURN_IF_ERROR(limits::CheckCount("latency buckets", buckets.size(), kMostBuckets));
    if (traffic.errors() > traffic.requests() || traffic.milliseconds() == 0) {
      return Error(reasons::kInvalidField,
                   "traffic needs its milliseconds, and no more errors than requests");
    }
    TrafficBook::Sample sample;
    sample.set_session_id(id_);
    sample.set_seconds(traffic.milliseconds() / 1e3);
    sample.set_requests(static_cast<double>(traffic.requests()));
    sample.set_errors(static_cast<double>(traffic.errors()));
    sample.set_latency_seconds(static_cast<double>(traffic.latency_microseconds()) / 1e6);
    sample.set_tail_seconds(TailOf({buckets.data(), static_cast<size_t>(buckets.size())}));
    subscription_->ReportTraffic(sample);
    return absl::OkStatus();
  }

  absl::Status OnSubscribe(const client::v1::Subscribe& request) {
    WatchRequest watch{.will_report = request.will_report(),
                       .cannot_reject = request.cannot_reject()};
    ASSIGN_OR_RETURN(watch.requester,
                     RequesterOf(request.client(), origin_, delivery_.environment()));
    RETURN_IF_ERROR(limits::CheckCount("namespaces on a stream", request.namespaces_size(),
                                       limits::kNamespacesPerStream));
    for (const client::v1::Subscribe::Namespace& ns : request.namespaces()) {
      ASSIGN_OR_RETURN(Id id, NamespaceAskedFor(ns.name()));
      watch.namespaces.push_back({ns.name(), std::move(id), ns.view_id()});
    }
    delivery_.Watch(std::move(watch), request.revision(),
                    std::bind_front(&WatchStream::Begin, self()));
    return absl::OkStatus();
  }

  void Begin(absl::StatusOr<Subscription> subscription) {
    const absl::MutexLock lock(&mutex_);
    if (!subscription.ok()) EndLocked(subscription.status());
    if (ending()) return;
    subscription->Begin(shared_from_this(), subscription_ ? &*subscription_ : nullptr);
    subscription_ = *std::move(subscription);
    stale_ = true;
    OnWritable();
    ReadNext();
  }

  void OnWritable() override ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (!CanWrite() || !std::exchange(stale_, false)) return;
    const absl::StatusOr<std::optional<Push>> push = subscription_->Next();
    if (!push.ok()) {
      EndLocked(push.status());
      return;
    }
    subscription_->Track(self());
    if (push->has_value()) Write(FrameWatchResponse(**push));
  }

  Delivery& delivery_;
  const Origin origin_;
  const std::string id_ = crypto::RandomHex(16);
  std::optional<Subscription> subscription_ ABSL_GUARDED_BY(mutex_);
  // Whether the replica may have changed since the last response was made.
  bool stale_ ABSL_GUARDED_BY(mutex_) = false;
  bool said_goodbye_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace

std::shared_ptr<Stream> NewWatchStream(Delivery& delivery, Origin origin) {
  return std::make_shared<WatchStream>(delivery, std::move(origin));
}

}  // namespace serin::config
