#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace serin::net {

// A pool for jobs that block, which grows and shrinks with the load. A job gets a new thread if all
// are busy, up to `max_threads`, so that slow jobs hold up no quick one. Asio's pool would start
// all its threads at once, and never end any. Thread-safe.
class ThreadPool {
 public:
  explicit ThreadPool(size_t max_threads) : max_threads_(max_threads) {}
  ~ThreadPool() { Finish(); }

  void Post(std::function<void()> job);
  // Returns once every job so far has run. Later ones are dropped.
  void Finish();

 private:
  void Work(std::list<std::thread>::iterator self);

  const size_t max_threads_;
  absl::Mutex mutex_;
  absl::CondVar posted_;
  std::deque<std::function<void()>> jobs_ ABSL_GUARDED_BY(mutex_);
  std::list<std::thread> threads_ ABSL_GUARDED_BY(mutex_);
  // The last thread that exited. The next to exit joins it.
  std::thread ended_ ABSL_GUARDED_BY(mutex_);
  size_t idle_ ABSL_GUARDED_BY(mutex_) = 0;
  bool finishing_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace serin::net
