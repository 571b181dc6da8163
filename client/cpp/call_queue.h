#pragma once

#include <chrono>

#include "absl/functional/function_ref.h"
#include "grpcpp/alarm.h"
#include "grpcpp/completion_queue.h"

namespace serin::sdk {

using Clock = std::chrono::steady_clock;

// On the monotonic clock, so that setting the time neither ends nor prolongs a wait.
gpr_timespec GrpcDeadline(Clock::time_point deadline);

// Waits for the operations of one call with deadlines, which gRPC's blocking streams lack. Not
// thread-safe.
class CallQueue {
 public:
  // One asynchronous step of the call. Its address is its completion queue tag.
  struct Operation {
    bool pending = false;
    bool ok = false;
  };

  ~CallQueue();

  grpc::CompletionQueue* get() { return &queue_; }

  static void* Begin(Operation& operation);
  // False if `deadline` comes first.
  bool Await(const Operation& operation, Clock::time_point deadline = Clock::time_point::max());

  // Also false once Interrupt has been called. Each interruption ends one such wait.
  bool AwaitUnlessInterrupted(const Operation& operation, Clock::time_point deadline);
  // For another thread to call, at most once.
  void Interrupt();

  // Runs `work`, which must not use the call. gRPC reads the answers to its keep-alive pings only
  // while somebody waits on the queue, so another thread does that meanwhile. It calls
  // `between_events` first, and again after each operation that ends.
  void KeepAliveDuring(absl::FunctionRef<void()> work, absl::FunctionRef<void()> between_events);

 private:
  bool AwaitAny(Clock::time_point deadline);

  grpc::CompletionQueue queue_;
  grpc::Alarm alarm_;
  Operation interruption_;
};

}  // namespace serin::sdk
