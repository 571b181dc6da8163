#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "gmock/gmock.h"
#include "grpcpp/client_context.h"
#include "grpcpp/support/sync_stream.h"

#include "common/net/rpc/status.h"
#include "tests/support/waiting.h"

namespace serin::test {

// An open call that remembers all its replies. Destruction cancels it. A wait ends the test as a
// failure if patience runs out or the call ends first.
template <typename Reply>
class ReplyReader {
 public:
  using Call = std::unique_ptr<grpc::ClientReader<Reply>>;

  explicit ReplyReader(absl::FunctionRef<Call(grpc::ClientContext&)> open)
      : call_(open(context_)), reader_([this] { Follow(); }) {}
  ~ReplyReader() { Cancel(); }

  void Cancel() { context_.TryCancel(); }

  std::vector<Reply> replies() const {
    const absl::MutexLock lock(&mutex_);
    return replies_;
  }
  bool IsOpen() const {
    const absl::MutexLock lock(&mutex_);
    return !ending_;
  }

  // Returns the latest reply, once that matches.
  Reply WaitFor(const ::testing::Matcher<const Reply&>& wanted = ::testing::_) const {
    const absl::MutexLock lock(&mutex_);
    const auto matches = [&] { return !replies_.empty() && wanted.Matches(replies_.back()); };
    const auto settled = [&] { return ending_ || matches(); };
    mutex_.AwaitWithTimeout(absl::Condition(&settled), kPatience);
    if (matches()) return replies_.back();
    throw std::runtime_error("no reply " + ::testing::DescribeMatcher<const Reply&>(wanted) +
                             "; the call is " + (ending_ ? ending_->ToString() : "open") +
                             ", and the latest is " +
                             (replies_.empty() ? "none" : replies_.back().ShortDebugString()));
  }

  absl::Status WaitForEnd() const {
    WaitUntil("the call ends", [&] { return !IsOpen(); });
    const absl::MutexLock lock(&mutex_);
    return *ending_;
  }

 private:
  void Follow() {
    for (Reply reply; call_->Read(&reply);) {
      const absl::MutexLock lock(&mutex_);
      replies_.push_back(reply);
    }
    const absl::Status status = rpc::FromGrpc(call_->Finish());
    const absl::MutexLock lock(&mutex_);
    ending_ = status;
  }

  mutable absl::Mutex mutex_;
  std::vector<Reply> replies_;
  std::optional<absl::Status> ending_;
  grpc::ClientContext context_;
  Call call_;
  std::jthread reader_;
};

}  // namespace serin::test
