#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/async_stream.h"
#include "grpcpp/support/byte_buffer.h"

#include "common/net/server/slow_readers.h"
#include "config-service/core/delivery/hub.h"
#include "config-service/protocols/grpc/call_queue.h"
#include "config-service/protocols/grpc/origin.h"

namespace serin::config {

// A gRPC call that streams replies to a watching client. It keeps gRPC's rules for its subclasses:
// one read and one write at a time, Finish once, and nothing after that. It is in its method's hub
// for as long as the call lasts, and counts against the hub's limit. Thread-safe.
class Stream : public Watcher, public std::enable_shared_from_this<Stream> {
 public:
  using OneRequest = grpc::ServerAsyncWriter<grpc::ByteBuffer>;
  using ManyRequests = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

  // `Wire` is one of those two.
  template <typename Wire>
  struct Method {
    CallQueue& queue;
    Hub& hub;
    // Asks gRPC for the next call.
    std::function<void(grpc::ServerContext&, grpc::ByteBuffer& request, Wire&, void* tag)> request;
    std::function<std::shared_ptr<Stream>(Origin)> make;
  };

  // Waits for a call, and on its arrival for another.
  template <typename Wire>
  static void Await(const Method<Wire>& method);

  void Dismiss() override { End(ReplicaIsStopping()); }
  void End(const absl::Status& status);
  // The same, but it does not wait for a client that may never take the write in progress.
  void Abort(const absl::Status& status);

 protected:
  // These three are called on the queue's thread, without the lock. An error ends the stream.
  virtual absl::Status OnRequest(const grpc::ByteBuffer& request) = 0;
  virtual absl::Status OnEndOfRequests() { return absl::OkStatus(); }
  virtual void OnDone() {}
  // A write has ended, and there can be another.
  virtual void OnWritable() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {}

  // With ManyRequests, asks for the one after that which OnRequest was last given.
  void ReadNext() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool CanWrite() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return !writing_ && !ending_; }
  void Write(const grpc::ByteBuffer& reply) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Lets SlowReaders cut off the write in progress. `note` returns what to keep until that ends.
  // Does nothing if there is no such write, or it has been noted.
  void NoteUnread(
      absl::FunctionRef<std::vector<net::SlowReaders::Reading>(const net::SlowReaders::Disconnect&)>
          note) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void EndLocked(const absl::Status& status) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Why it has ended, if it has.
  const std::optional<absl::Status>& ending() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return ending_;
  }

  mutable absl::Mutex mutex_;

 private:
  // gRPC's side of the call. The stream outlives it for as long as the tracker has yet to report
  // it.
  class Transport;
  template <typename Wire>
  class TransportOver;

  void OnWriteDone(bool ok);

  Transport* transport_ ABSL_GUARDED_BY(mutex_) = nullptr;
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<net::SlowReaders::Reading> unread_ ABSL_GUARDED_BY(mutex_);
  // Once set, Finish has been called, or will be when the write in progress ends.
  std::optional<absl::Status> ending_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::config
