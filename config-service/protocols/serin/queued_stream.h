#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "grpcpp/server_context.h"
#include "grpcpp/support/async_stream.h"
#include "grpcpp/support/byte_buffer.h"

#include "config-service/protocols/serin/call_queue.h"

namespace serin::config {

// A two-way stream, with the rules of gRPC's reactors: one read and one write at a time, Finish
// once, and nothing after it. Those three may be called from any thread, and never call back at
// once.
//
// Reactors all share one queue, and Debian's gRPC searches a queue's open operations one by one.
// Through them, a release to 100,000 streams would cost three times as much for each.
class QueuedStream final : public CallQueue::Call {
 public:
  class Reactor {
   public:
    virtual ~Reactor() = default;
    virtual void OnReadDone(bool ok) = 0;
    virtual void OnWriteDone(bool ok) = 0;
    virtual void OnCancel() = 0;
    // The stream is destroyed next.
    virtual void OnDone() = 0;
  };

  using Wire = grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

  struct Method {
    CallQueue& queue;
    // Asks gRPC for the next call.
    std::function<void(grpc::ServerContext&, Wire&, void* tag)> request;
    std::function<std::shared_ptr<Reactor>(const grpc::ServerContext&, QueuedStream&)> start;
  };

  // Waits for a call, and on its arrival for another. `method` must outlast the queue's run.
  static void Await(const Method& method);

  explicit QueuedStream(const Method& method) : method_(method) {}

  void StartRead(grpc::ByteBuffer* message);
  void StartWrite(const grpc::ByteBuffer& message);
  void Finish(const grpc::Status& status);
  // Ends it at once, even in the middle of a write. For any time before OnDone.
  void Cancel() { context_.TryCancel(); }

 private:
  enum Event : uint8_t { kArrived, kRead, kWritten, kFinished, kClosed };

  bool Proceed(int event, bool ok) override;

  const Method& method_;
  grpc::ServerContext context_;
  Wire wire_{&context_};
  std::shared_ptr<Reactor> reactor_;
  CallQueue::Tag arrived_{this, kArrived};
  CallQueue::Tag read_{this, kRead};
  CallQueue::Tag written_{this, kWritten};
  CallQueue::Tag finished_{this, kFinished};
  CallQueue::Tag closed_{this, kClosed};
  // Every call arrives, is finished and closes.
  std::atomic<int> events_to_come_ = 3;
};

}  // namespace serin::config
