#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

namespace serin::net {

// Threads for jobs that block. A job gets a new one if all are busy, so that slow jobs hold up no
// quick one. Asio's pool starts all its threads at once, and never ends any. Thread-safe.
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
  // The last one that ended, which the next joins.
  std::thread ended_ ABSL_GUARDED_BY(mutex_);
  size_t idle_ ABSL_GUARDED_BY(mutex_) = 0;
  bool finishing_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace serin::net
