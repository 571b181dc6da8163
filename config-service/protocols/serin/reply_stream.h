#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "grpcpp/support/server_callback.h"

#include "common/net/rpc/status.h"
#include "common/net/server/slow_readers.h"
#include "config-service/core/delivery/hub.h"

namespace serin::config {

// A stream of replies that a hub owns from its first Watch until gRPC is done with it. gRPC allows
// one write at a time and nothing after Finish, and never runs a reaction inside the call that
// started it, so those calls are safe under the lock.
template <typename Reply>
class ReplyStream : public grpc::ServerWriteReactor<Reply>,
                    public Watcher,
                    public std::enable_shared_from_this<ReplyStream<Reply>> {
 public:
  explicit ReplyStream(Hub& hub) : hub_(hub) {}

  void Dismiss() override { End(ReplicaIsStopping()); }

  void End(const absl::Status& status) {
    const absl::MutexLock lock(&mutex_);
    EndLocked(status);
  }

 protected:
  bool CanWrite() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return !writing_ && !ending_; }

  // Keeps `reading` until the write has ended.
  void Write(const Reply& reply, net::SlowReaders::Reading reading = nullptr)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    reading_ = std::move(reading);
    outgoing_ = reply;
    writing_ = true;
    this->StartWrite(&outgoing_);
  }

  // A write has ended, and there can be another.
  virtual void OnWritable() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {}

  void EndLocked(const absl::Status& status) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (ending_) return;
    ending_ = status;
    if (!writing_) this->Finish(rpc::ToGrpc(status));
  }

  void OnDone() override { hub_.Remove(this->shared_from_this()); }

  absl::Mutex mutex_;
  // Once set, Finish has been called, or will be when the write in progress ends.
  std::optional<absl::Status> ending_ ABSL_GUARDED_BY(mutex_);

 private:
  void OnWriteDone(bool ok) override {
    const absl::MutexLock lock(&mutex_);
    writing_ = false;
    reading_.reset();
    outgoing_.Clear();
    if (!ok && !ending_) ending_ = absl::CancelledError();
    if (ending_) {
      this->Finish(rpc::ToGrpc(*ending_));
    } else {
      OnWritable();
    }
  }

  void OnCancel() override { End(absl::CancelledError()); }

  Hub& hub_;
  Reply outgoing_ ABSL_GUARDED_BY(mutex_);
  net::SlowReaders::Reading reading_ ABSL_GUARDED_BY(mutex_);
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace serin::config
