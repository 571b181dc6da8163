#include "common/net/server/thread_pool.h"

#include <utility>

namespace serin::net {

void ThreadPool::Post(std::function<void()> job) {
  const absl::MutexLock lock(&mutex_);
  if (finishing_) return;
  jobs_.push_back(std::move(job));
  posted_.Signal();
  if (jobs_.size() <= idle_ || threads_.size() == max_threads_) return;
  const auto thread = threads_.emplace(threads_.end());
  *thread = std::thread([this, thread] { Work(thread); });
}

void ThreadPool::Finish() {
  const auto all_have_ended = [this]()
                                  ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return threads_.empty(); };
  const absl::MutexLock lock(&mutex_);
  finishing_ = true;
  posted_.SignalAll();
  mutex_.Await(absl::Condition(&all_have_ended));
  if (ended_.joinable()) ended_.join();
}

void ThreadPool::Work(std::list<std::thread>::iterator self) {
  constexpr size_t kIdleKept = 32;
  mutex_.Lock();
  while (!jobs_.empty() || (!finishing_ && idle_ < kIdleKept)) {
    if (jobs_.empty()) {
      ++idle_;
      posted_.Wait(&mutex_);
      --idle_;
      continue;
    }
    std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    mutex_.Unlock();
    std::exchange(job, nullptr)();
    mutex_.Lock();
  }
  std::thread earlier = std::exchange(ended_, std::move(*self));
  threads_.erase(self);
  mutex_.Unlock();
  if (earlier.joinable()) earlier.join();
}

}  // namespace serin::net
