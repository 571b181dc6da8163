#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace serin::net {

// Runs sign-ins a few at a time, on threads of its own. Anybody can ask for one, and each costs a
// password hash, so a flood of them must hold no thread that other requests need. Networks are
// served round-robin, so a flood from one delays another's sign-in by one place only. Thread-safe.
class SignInQueue {
 public:
  struct Size {
    int threads;
    // How many may wait from one network.
    size_t most_of_network;
  };

  explicit SignInQueue(Size size);
  SignInQueue(const SignInQueue&) = delete;
  SignInQueue& operator=(const SignInQueue&) = delete;
  // Drops the sign-ins that have not begun.
  ~SignInQueue();

  // False if too many are waiting already. `network` is as NetworkOf gives it.
  bool Add(const std::string& network, std::function<void()> sign_in);

 private:
  bool HasWork() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return stopping_ || !turns_.empty(); }
  // Waits for the next one. Null once the queue is stopping.
  std::function<void()> Take();

  const size_t most_of_network_;
  absl::Mutex mutex_;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::map<std::string, std::deque<std::function<void()>>> waiting_ ABSL_GUARDED_BY(mutex_);
  // The keys of `waiting_`, in the order in which they are served.
  std::deque<std::string> turns_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::jthread> threads_;
};

}  // namespace serin::net
