#pragma once

#include <memory>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "grpcpp/completion_queue.h"
#include "grpcpp/impl/service_type.h"

#include "common/net/rpc/server.h"

namespace serin::config {

// The calls of asynchronous methods on one of the server's queues. Only its thread may use it.
class CallQueue {
 public:
  class Call {
   public:
    virtual ~Call() = default;
    // Returns whether more is to come. If not, the call is destroyed.
    virtual bool Proceed(int event, bool ok) = 0;
  };

  // What a call gives gRPC with each operation.
  struct Tag {
    Call* call;
    int event = 0;
  };

  explicit CallQueue(grpc::ServerCompletionQueue& queue) : queue_(queue) {}

  grpc::ServerCompletionQueue* events() { return &queue_; }
  void Adopt(std::unique_ptr<Call> call) { calls_.insert(std::move(call)); }

  // Returns when no call is left, which is once the server has stopped.
  void Run() {
    void* next = nullptr;
    for (bool ok = false; !calls_.empty() && queue_.Next(&next, &ok);) {
      const Tag tag = *static_cast<Tag*>(next);
      if (!tag.call->Proceed(tag.event, ok)) calls_.erase(tag.call);
    }
  }

 private:
  grpc::ServerCompletionQueue& queue_;
  absl::flat_hash_set<std::unique_ptr<Call>> calls_;
};

// A gRPC service of which some methods are served on CallQueues.
//
// gRPC's callbacks all share one queue, and Debian's gRPC searches a queue's open operations one by
// one. Through them, a release to 100,000 streams would cost three times as much for each.
class QueuedService {
 public:
  virtual ~QueuedService() = default;
  virtual grpc::Service& service() = 0;
  // Waits for one more call of each of those methods.
  virtual void AwaitCalls(CallQueue& queue) = 0;
};

// The services must outlive the server.
void ServeOnQueues(const std::vector<QueuedService*>& services, rpc::Server& server);

}  // namespace serin::config
