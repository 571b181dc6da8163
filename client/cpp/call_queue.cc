#include "client/cpp/call_queue.h"

#include <system_error>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "grpcpp/alarm.h"

namespace serin::sdk {

gpr_timespec GrpcDeadline(Clock::time_point deadline) {
  if (deadline == Clock::time_point::max()) return gpr_inf_future(GPR_CLOCK_MONOTONIC);
  const std::chrono::nanoseconds left = deadline - Clock::now();
  return gpr_time_add(gpr_now(GPR_CLOCK_MONOTONIC),
                      gpr_time_from_nanos(left.count(), GPR_TIMESPAN));
}

CallQueue::~CallQueue() {
  queue_.Shutdown();
  void* tag = nullptr;
  for (bool ok = false; queue_.Next(&tag, &ok);) {
  }
}

void* CallQueue::Begin(Operation& operation) {
  operation = {.pending = true};
  return &operation;
}

bool CallQueue::AwaitAny(Clock::time_point deadline) {
  void* tag = nullptr;
  bool ok = false;
  if (queue_.AsyncNext(&tag, &ok, GrpcDeadline(deadline)) != grpc::CompletionQueue::GOT_EVENT) {
    return false;
  }
  *static_cast<Operation*>(tag) = {.ok = ok};
  return true;
}

bool CallQueue::Await(const Operation& operation, Clock::time_point deadline) {
  while (operation.pending) {
    if (!AwaitAny(deadline)) return false;
  }
  return true;
}

bool CallQueue::AwaitUnlessInterrupted(const Operation& operation, Clock::time_point deadline) {
  while (operation.pending) {
    if (std::exchange(interruption_.ok, false) || !AwaitAny(deadline)) return false;
  }
  return true;
}

void CallQueue::Interrupt() { alarm_.Set(&queue_, GrpcDeadline(Clock::now()), &interruption_); }

void CallQueue::KeepAliveDuring(absl::FunctionRef<void()> work,
                                absl::FunctionRef<void()> between_events) {
  Operation working;
  grpc::Alarm work_done;
  work_done.Set(&queue_, GrpcDeadline(Clock::time_point::max()), Begin(working));
  const auto wait = [&] {
    while (working.pending) {
      between_events();
      AwaitAny(Clock::time_point::max());
    }
  };
  std::thread waiter;
  const absl::Cleanup finish = [&] {
    work_done.Cancel();
    if (waiter.joinable()) waiter.join();
    wait();
  };
  try {
    waiter = std::thread(wait);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // With no thread to be had, the worst that slow work costs is a new stream.
  }
  work();
}

}  // namespace serin::sdk
