#pragma once

#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "absl/synchronization/notification.h"

#include "serin/sdk/client.h"

namespace serin::stack {

// Twenty pods that serve requests and report them, while a rolling deploy replaces one every
// second. Their validator takes any whole number for `pool`, but with fewer than 4 connections a
// third of their requests fail. Thread-safe.
class DemoPods {
 public:
  static constexpr int kCount = 20;

  DemoPods(std::vector<std::string> addresses, std::string app);
  DemoPods(const DemoPods&) = delete;
  DemoPods& operator=(const DemoPods&) = delete;
  ~DemoPods() { stopping_.Notify(); }

  // How many have ever run with too small a pool, and how many still do.
  int hurt() const;
  int still_hurt() const;
  int replaced() const;

 private:
  void Start();
  void Serve();

  const std::vector<std::string> addresses_;
  const std::string app_;
  mutable std::mutex mutex_;
  int started_ = 0;
  // The oldest first.
  std::deque<sdk::Client> pods_;
  std::set<int> hurt_;
  absl::Notification stopping_;
  std::jthread thread_;
};

}  // namespace serin::stack
