#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "config-service/protocols/grpc/stream.h"
#include "config-service/protocols/nacos/backend.h"
#include "config-service/protocols/nacos/grpc/holdings.h"
#include "config-service/protocols/nacos/grpc/listens.h"
#include "config-service/protocols/nacos/grpc/subscriptions.h"

namespace serin::config::nacos_api {

class Connections;

// A client's stream, which carries the server's pushes, and all that lasts as long as it does.
// Thread-safe.
class Connection final : public Stream, public Line {
 public:
  Connection(Backend& backend, Connections& connections, Origin origin);

  // These are for one that has been set up, as all are that Connections gives out.
  const Origin& origin() const { return origin_; }
  // The address that it states, and its labels.
  const Client& client() const { return client_; }
  Listens& listens() const { return *listens_; }
  Subscriptions& subscriptions() const { return *subscriptions_; }
  Holdings& holdings() const { return *holdings_; }

  void NoteSignOfLife();
  // Call it about once a second.
  void Tick();

  void Flush() override;
  void Close() override;
  void Wake() override {}

 private:
  absl::Status OnRequest(const grpc::ByteBuffer& request) override;
  absl::Status OnEndOfRequests() override;
  void OnDone() override;
  void OnWritable() override ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  absl::Status SetUp(const Message& message, const wire::ConnectionSetupRequest& setup);
  std::optional<Push> NextPush() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::shared_ptr<Connection> self();

  Backend& backend_;
  Connections& connections_;
  const Origin origin_;
  Client client_;
  std::shared_ptr<Listens> listens_;
  std::shared_ptr<Subscriptions> subscriptions_;
  std::shared_ptr<Holdings> holdings_;

  bool is_set_up_ ABSL_GUARDED_BY(mutex_) = false;
  bool owes_abilities_ ABSL_GUARDED_BY(mutex_) = false;
  bool owes_detection_ ABSL_GUARDED_BY(mutex_) = false;
  int64_t pushes_ ABSL_GUARDED_BY(mutex_) = 0;
  // In ticks, so that a replica that has itself stood still blames no client for that.
  std::atomic<int> silence_ = 0;
};

}  // namespace serin::config::nacos_api
