#include <memory>
#include <optional>
#include <utility>

#include "common/base/macros.h"
#include "common/model/registry/names.h"
#include "common/net/rpc/bytes.h"
#include "config-service/protocols/serin/discovery_requests.h"
#include "config-service/protocols/serin/streams.h"

namespace serin::config {
namespace {

// Has no queue: when it can write again, it sends the latest list if that differs from the last.
class SubscribeStream final : public Stream {
 public:
  SubscribeStream(Discovery& discovery, Origin origin)
      : discovery_(discovery), origin_(std::move(origin)) {}

  absl::Status OnRequest(const grpc::ByteBuffer& request) override {
    ASSIGN_OR_RETURN(const ListQuery query,
                     ListQuery::From(request, origin_, discovery_.environment()));
    discovery_.gate().Await(query.revision,
                            [this, alive = shared_from_this(), query](const absl::Status& fresh) {
                              Begin(fresh, query);
                            });
    return absl::OkStatus();
  }

  void Begin(const absl::Status& fresh, ListQuery query) {
    const absl::MutexLock lock(&mutex_);
    if (!fresh.ok()) EndLocked(fresh);
    if (ending()) return;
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
      Write(listed->listing->Frame(listed->revision));
      NoteUnread([&listed](const net::SlowReaders::Disconnect& disconnect) {
        return std::vector{listed->Sending(listed->listing->shared_bytes(), disconnect)};
      });
    }
  }

  Discovery& discovery_;
  const Origin origin_;
  ListQuery query_ ABSL_GUARDED_BY(mutex_);
  bool stale_ ABSL_GUARDED_BY(mutex_) = true;
  std::optional<size_t> sent_digest_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<Stream> NewSubscribeStream(Discovery& discovery, Origin origin) {
  return std::make_shared<SubscribeStream>(discovery, std::move(origin));
}

}  // namespace serin::config
