#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include "tests/faults/readers.h"

// Clients of Nacos's gRPC protocol, which behave as its Java client does: a health check when idle,
// another replica when that or a call fails, and everything sent again on each new connection.
namespace serin::faults {

// Takes a missing config as an empty view, since the real one then erases its cache.
std::unique_ptr<Reader> StartNacosReader(const Site& site, Recorder& recorder,
                                         const Reader::Identity& identity, uint64_t seed);

// Keeps an instance of kService registered, and subscribes to that.
class NacosMember {
 public:
  NacosMember(const Site& site, int port);

  // In the last list that it has taken.
  int healthy_instances() const { return healthy_instances_; }

 private:
  std::atomic<int> healthy_instances_ = 0;
  std::jthread thread_;
};

}  // namespace serin::faults
