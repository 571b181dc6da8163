#include "config-service/protocols/serin/watch_stream.h"

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/net/rpc/bytes.h"
#include "common/net/rpc/status.h"
#include "config-service/protocols/serin/subscription.h"

namespace serin::config {
namespace {

class WatchStream final : public QueuedStream::Reactor,
                          public Watcher,
                          public Session,
                          public std::enable_shared_from_this<WatchStream> {
 public:
  WatchStream(Delivery& delivery, Origin origin, QueuedStream& stream)
      : delivery_(delivery), origin_(std::move(origin)), stream_(stream) {}

  void Start() {
    delivery_.hub.Watch(shared_from_this(), {});
    const absl::MutexLock lock(&mutex_);
    if (const absl::Status admitted = delivery_.hub.Admit(); !admitted.ok()) EndLocked(admitted);
    ReadNext();
  }

  void Wake() override {
    const absl::MutexLock lock(&mutex_);
    stale_ = true;
    if (writing_ && unread_.empty()) NoteUnread();
    WriteNext();
  }

  void Dismiss() override {
    const absl::MutexLock lock(&mutex_);
    if (!ending_) dismissed_ = true;
    EndLocked(ReplicaIsStopping());
  }

  void Describe(internal::v1::ClientSession& session) const override {
    const absl::MutexLock lock(&mutex_);
    session.set_id(id_);
    session.set_presence(ending_ && !dismissed_ ? internal::v1::ClientSession::PRESENCE_DEPARTED
                                                : internal::v1::ClientSession::PRESENCE_STREAMING);
    if (subscription_) subscription_->Describe(session);
  }

 private:
  void OnReadDone(bool ok) override {
    if (const absl::Status status = ok ? HandleRequest() : HandleLastRequest(); !status.ok()) {
      End(status);
    }
  }

  void OnWriteDone(bool ok) override {
    const absl::MutexLock lock(&mutex_);
    writing_ = false;
    unread_.clear();
    if (!ok && !ending_) ending_ = absl::CancelledError();
    if (ending_) {
      stream_.Finish(rpc::ToGrpc(*ending_));
    } else {
      WriteNext();
    }
  }

  void OnCancel() override { End(absl::CancelledError()); }

  void OnDone() override {
    // Whoever has called Finish holds the lock until that has returned.
    {
      const absl::MutexLock lock(&mutex_);
    }
    delivery_.tracker.Ended(shared_from_this());
    delivery_.hub.Remove(shared_from_this());
  }

  absl::Status HandleRequest() {
    client::v1::WatchRequest request;
    if (!request.ParseFromString(rpc::FromBuffer(incoming_))) {
      return Error(reasons::kInvalidField, "the message is not a WatchRequest with UTF-8 text");
    }
    incoming_.Clear();
    if (request.has_subscribe()) return HandleSubscribe(request.subscribe());

    const absl::MutexLock lock(&mutex_);
    if (!subscription_) return Error(reasons::kInvalidField, "the first message must subscribe");
    // A kind of request from a newer client is passed over.
    if (request.has_report()) RETURN_IF_ERROR(subscription_->Take(request.report(), delivery_));
    if (request.has_trouble()) RETURN_IF_ERROR(subscription_->Take(request.trouble()));
    if (request.has_ping() && !ending_ && !std::exchange(writing_, true)) {
      stream_.StartWrite(rpc::ToBuffer(""));
    }
    if (subscription_->TakeNews()) delivery_.tracker.Changed(shared_from_this());
    ReadNext();
    return absl::OkStatus();
  }

  // A client that has nothing more to say, like grpcurl, may still listen.
  absl::Status HandleLastRequest() {
    const absl::MutexLock lock(&mutex_);
    if (subscription_) return absl::OkStatus();
    return Error(reasons::kInvalidField, "the stream ended without subscribing");
  }

  absl::Status HandleSubscribe(const client::v1::Subscribe& request) {
    RETURN_IF_ERROR(
        CheckEnvironment(request.client().environment(), delivery_.replica.environment()));
    ASSIGN_OR_RETURN(Subscription wanted, Subscription::From(request, origin_));
    delivery_.gate.Await(
        request.revision(),
        [self = shared_from_this(), wanted = std::move(wanted)](const absl::Status& fresh) mutable {
          if (fresh.ok()) {
            self->Subscribe(std::move(wanted));
          } else {
            self->End(fresh);
          }
        });
    return absl::OkStatus();
  }

  void Subscribe(Subscription wanted) {
    const absl::MutexLock lock(&mutex_);
    if (ending_) return;
    if (subscription_) wanted.Succeed(*subscription_);
    // Before the first answer, so that no change falls between the two.
    delivery_.hub.Watch(shared_from_this(), wanted.Interests());
    subscription_ = std::move(wanted);
    stale_ = true;
    WriteNext();
    ReadNext();
  }

  // Only now, since views are replaced only by a change, which few writes are slow enough to see.
  void NoteUnread() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (!subscription_) return;
    // Any thread may cancel it.
    QueuedStream* const stream = &stream_;
    for (const auto& view : subscription_->Sent()) {
      unread_.push_back(delivery_.Sending(view, [stream] { stream->Cancel(); }));
    }
  }

  void ReadNext() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (!ending_) stream_.StartRead(&incoming_);
  }

  void WriteNext() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (writing_ || ending_ || !stale_ || !subscription_) return;
    stale_ = false;
    auto next = subscription_->NextResponse(delivery_);
    if (!next.ok()) {
      EndLocked(next.status());
      return;
    }
    if (subscription_->TakeNews()) delivery_.tracker.Changed(shared_from_this());
    const std::optional<grpc::ByteBuffer>& response = *next;
    if (!response) return;
    writing_ = true;
    stream_.StartWrite(*response);
  }

  void End(const absl::Status& status) {
    const absl::MutexLock lock(&mutex_);
    EndLocked(status);
  }

  void EndLocked(const absl::Status& status) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (ending_) return;
    ending_ = status;
    if (!writing_) stream_.Finish(rpc::ToGrpc(status));
  }

  Delivery& delivery_;
  const Origin origin_;
  const std::string id_ = crypto::RandomHex(16);
  grpc::ByteBuffer incoming_;
  mutable absl::Mutex mutex_;
  // It is gone after OnDone.
  QueuedStream& stream_ ABSL_GUARDED_BY(mutex_);
  std::optional<Subscription> subscription_ ABSL_GUARDED_BY(mutex_);
  // Whether the replica may have changed since the last response was made.
  bool stale_ ABSL_GUARDED_BY(mutex_) = false;
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<net::SlowReaders::Reading> unread_ ABSL_GUARDED_BY(mutex_);
  // The replica ended it, so its client has not left, and is expected at another.
  bool dismissed_ ABSL_GUARDED_BY(mutex_) = false;
  // Once set, Finish has been called, or will be when the write in progress ends.
  std::optional<absl::Status> ending_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<QueuedStream::Reactor> StartWatchStream(Delivery& delivery, Origin origin,
                                                        QueuedStream& stream) {
  auto reactor = std::make_shared<WatchStream>(delivery, std::move(origin), stream);
  reactor->Start();
  return reactor;
}

}  // namespace serin::config
