#pragma once

#include <algorithm>
#include <chrono>
#include <deque>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "grpcpp/support/async_stream.h"

#include "client/cpp/call_queue.h"
#include "client/cpp/replica_link.h"
#include "common/base/macros.h"

namespace serin::sdk {

// A call that streams replies. Destruction cancels it. After an error, only destroy it.
template <typename Reply, typename Stream = grpc::ClientAsyncReader<Reply>>
class Replies {
 public:
  // `prepare` is a stub's PrepareAsync method, and `request` what that takes, if anything.
  template <typename Stub, typename Prepare, typename... Request>
  Replies(const ReplicaLink& link, Prepare Stub::* prepare, const Request&... request)
      : call_(link),
        stream_((Stub(link.channel()).*prepare)(&call_.context, request..., queue_.get())) {
    stream_->StartCall(CallQueue::Begin(sending_));
  }

  ~Replies() {
    if (finished_) return;
    call_.context.TryCancel();
    Finish().IgnoreError();
  }

  // Call it before any other method.
  absl::Status Connect() {
    return AwaitSending(std::chrono::seconds(2), "it did not answer the connection in time");
  }

  template <typename Request>
  absl::Status Write(const Request& request) {
    stream_->Write(request, CallQueue::Begin(sending_));
    return AwaitSending(std::chrono::seconds(10), "it stopped reading");
  }

  // Makes a Read return as at its deadline. For another thread to call, at most once.
  void Interrupt() { queue_.Interrupt(); }

  // Nothing if `deadline` comes first; the call is then still good.
  absl::StatusOr<std::optional<Reply>> Read(Clock::time_point deadline = Clock::time_point::max()) {
    while (!CollectOne() && arrived_.empty()) {
      if (!reading_.pending) return Finish();
      if (!queue_.AwaitUnlessInterrupted(reading_, deadline)) return std::nullopt;
    }
    Reply reply = std::move(arrived_.front());
    arrived_.pop_front();
    return reply;
  }

  // Waits until `deadline` for a reply, and gives all that have arrived, so that the caller can
  // skip to the last.
  absl::StatusOr<std::vector<Reply>> ReadAll(Clock::time_point deadline) {
    ASSIGN_OR_RETURN(std::optional<Reply> first, Read(deadline));
    std::vector<Reply> replies;
    if (!first) return replies;
    while (queue_.Await(reading_, Clock::now()) && CollectOne()) {
    }
    replies.push_back(*std::move(first));
    std::ranges::move(std::exchange(arrived_, {}), std::back_inserter(replies));
    return replies;
  }

  // Runs `work`, which must not use the call, and goes on receiving meanwhile.
  // Another thread shows each reply to `peek`, and a later Read gives it again.
  void KeepAliveDuring(absl::FunctionRef<void()> work,
                       const std::function<void(const Reply&)>& peek = nullptr) {
    queue_.KeepAliveDuring(work, [&] {
      if (CollectOne() && peek) peek(arrived_.back());
    });
  }

 private:
  // Takes the reply of a read that has ended, if there is one, and begins the next.
  bool CollectOne() {
    if (reading_.pending || (read_begun_ && !reading_.ok)) return false;
    const bool has_reply = std::exchange(read_begun_, true);
    if (has_reply) arrived_.push_back(std::exchange(incoming_, {}));
    stream_->Read(&incoming_, CallQueue::Begin(reading_));
    return has_reply;
  }

  absl::Status AwaitSending(Clock::duration timeout, const char* timeout_message) {
    if (!queue_.Await(sending_, Clock::now() + timeout)) {
      return absl::DeadlineExceededError(timeout_message);
    }
    if (sending_.ok) return absl::OkStatus();
    // gRPC holds back the call's status until every message has been read.
    while (true) RETURN_IF_ERROR(Read().status());
  }

  // Waits for the call to end, and returns why it did.
  absl::Status Finish() {
    finished_ = true;
    queue_.Await(sending_);
    queue_.Await(reading_);
    grpc::Status status;
    CallQueue::Operation finishing;
    stream_->Finish(&status, CallQueue::Begin(finishing));
    queue_.Await(finishing);
    return status.ok() ? absl::UnavailableError("it ended the stream") : StatusOfCall(status);
  }

  CallQueue queue_;
  ReplicaLink::Call call_;
  std::unique_ptr<Stream> stream_;
  Reply incoming_;
  CallQueue::Operation sending_;
  CallQueue::Operation reading_;
  std::deque<Reply> arrived_;
  // From the first read on, one is always under way until the call ends.
  bool read_begun_ = false;
  bool finished_ = false;
};

}  // namespace serin::sdk
