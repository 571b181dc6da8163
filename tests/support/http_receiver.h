#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

#include "client/stack/port.h"
#include "common/net/http/server.h"

namespace serin::test {

// An HTTP server on loopback that stands for a webhook's receiver. Thread-safe, except that only
// the test's own thread may call Stop and Start.
//
//   HttpReceiver receiver([](const http::Request&) { return http::Response{.status = 503}; });
//   ...
//   EXPECT_EQ(receiver.WaitFor(2)[1].Header("Idempotency-Key"), key);
class HttpReceiver {
 public:
  // Is called for one request at a time, and must not call the receiver.
  using Answerer = std::function<http::Response(const http::Request&)>;

  // Listens at once. Without an `answerer`, every answer is an empty 200.
  explicit HttpReceiver(Answerer answerer = nullptr);

  // The same for the receiver's whole life.
  std::string url(const std::string& path = "") const { return "http://" + port_.address() + path; }

  void AnswerWith(Answerer answerer);
  void AnswerWith(int status, const std::string& body = "");

  // From now on requests are recorded, but get no answer until Release, which makes them then.
  void Hold();
  void Release();

  // Stop closes every connection, and refuses new ones until Start.
  void Stop();
  void Start();

  // Oldest first.
  std::vector<http::Request> requests() const;
  // The same, once there are at least `count`.
  std::vector<http::Request> WaitFor(size_t count) const;

 private:
  void Receive(const http::Request& request, const std::shared_ptr<http::Reply>& reply);
  http::Response AnswerTo(const http::Request& request) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const stack::Port port_;

  mutable absl::Mutex mutex_;
  Answerer answerer_ ABSL_GUARDED_BY(mutex_);
  std::vector<http::Request> requests_ ABSL_GUARDED_BY(mutex_);
  bool holding_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::pair<http::Request, std::shared_ptr<http::Reply>>> held_ ABSL_GUARDED_BY(mutex_);

  std::unique_ptr<http::Server> server_;
};

}  // namespace serin::test
