#include <memory>
#include <optional>
#include <utility>

#include "common/model/registry/names.h"
#include "common/net/rpc/bytes.h"
#include "config-service/protocols/serin/discovery_streams.h"
#include "config-service/protocols/serin/reply_stream.h"

namespace serin::config {
namespace {

// Has no queue: when it can write again, it sends the latest list if that differs from the last.
class SubscribeStream final : public ReplyStream<grpc::ByteBuffer> {
 public:
  SubscribeStream(Discovery& discovery, grpc::CallbackServerContext& context)
      : ReplyStream(discovery.subscribers()), discovery_(discovery), context_(context) {}

  void Begin(ListQuery query) {
    const absl::MutexLock lock(&mutex_);
    if (ending_) return;
    // Before the first answer, so that no change falls between the two.
    discovery_.subscribers().Watch(shared_from_this(), {{registry::ServiceKey(query.subject.name),
                                                         query.subject.caller.app.key()}});
    query_ = std::move(query);
    OnWritable();
  }

  void Wake() override {
    const absl::MutexLock lock(&mutex_);
    stale_ = true;
    OnWritable();
  }

  void KeepAlive() override {
    client::v1::InstanceList nothing;
    nothing.set_keep_alive(true);
    const absl::MutexLock lock(&mutex_);
    if (query_.keep_alive && CanWrite()) Write(rpc::ToBuffer(nothing.SerializeAsString()));
  }

 private:
  void OnWritable() override ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (!CanWrite() || !std::exchange(stale_, false)) return;
    const auto listed =
        discovery_.List(query_.subject.caller, query_.subject.name, query_.selection);
    if (!listed.ok()) {
      EndLocked(listed.status());
    } else if (const size_t digest = listed->listing->digest(); digest != sent_digest_) {
      sent_digest_ = digest;
      Write(listed->listing->Frame(listed->revision),
            listed->Sending(listed->listing->shared_bytes(), [this] { context_.TryCancel(); }));
    }
  }

  Discovery& discovery_;
  grpc::CallbackServerContext& context_;
  ListQuery query_ ABSL_GUARDED_BY(mutex_);
  bool stale_ ABSL_GUARDED_BY(mutex_) = true;
  std::optional<size_t> sent_digest_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

grpc::ServerWriteReactor<grpc::ByteBuffer>* StartSubscription(
    Discovery& discovery, const grpc::ByteBuffer& request, grpc::CallbackServerContext& context) {
  const auto stream = std::make_shared<SubscribeStream>(discovery, context);
  discovery.subscribers().Watch(stream, {});
  const absl::Status admitted = discovery.subscribers().Admit();
  const absl::StatusOr<ListQuery> query =
      !admitted.ok() ? admitted
                     : ListQuery::From(request, Origin::Of(context), discovery.environment());
  if (!query.ok()) {
    stream->End(query.status());
    return stream.get();
  }
  discovery.gate().Await(query->revision, [stream, query = *query](const absl::Status& fresh) {
    if (fresh.ok()) {
      stream->Begin(query);
    } else {
      stream->End(fresh);
    }
  });
  return stream.get();
}

}  // namespace serin::config
