#include "common/net/server/sign_in_queue.h"

#include <utility>

namespace serin::net {
namespace {

constexpr size_t kMostWaitingNetworks = 256;

}  // namespace

SignInQueue::SignInQueue(Size size) : most_of_network_(size.most_of_network) {
  for (int i = 0; i < size.threads; ++i) {
    threads_.emplace_back([this] {
      while (const std::function<void()> sign_in = Take()) sign_in();
    });
  }
}

SignInQueue::~SignInQueue() {
  const absl::MutexLock lock(&mutex_);
  stopping_ = true;
}

bool SignInQueue::Add(const std::string& network, std::function<void()> sign_in) {
  const absl::MutexLock lock(&mutex_);
  if (!waiting_.contains(network)) {
    if (waiting_.size() >= kMostWaitingNetworks) return false;
    turns_.push_back(network);
  }
  std::deque<std::function<void()>>& line = waiting_[network];
  if (line.size() >= most_of_network_) return false;
  line.push_back(std::move(sign_in));
  return true;
}

std::function<void()> SignInQueue::Take() {
  const absl::MutexLock lock(&mutex_, absl::Condition(this, &SignInQueue::HasWork));
  if (stopping_) return nullptr;
  const auto line = waiting_.find(turns_.front());
  turns_.pop_front();
  std::function<void()> sign_in = std::move(line->second.front());
  line->second.pop_front();
  if (line->second.empty()) {
    waiting_.erase(line);
  } else {
    turns_.push_back(line->first);
  }
  return sign_in;
}

}  // namespace serin::net
