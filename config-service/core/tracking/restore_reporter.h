#pragma once

#include <optional>
#include <thread>

#include "absl/synchronization/mutex.h"

#include "common/net/rpc/channel.h"
#include "config-service/core/replica/follower.h"

namespace serin::config {

// The thread that tells the admin service what the database has lost, and hands that over. It keeps
// trying until it has, or until there is a later comparison.
class RestoreReporter {
 public:
  // `admin` must outlive it.
  RestoreReporter(const rpc::Channel& admin, Id environment);
  ~RestoreReporter();

  void Offer(Comparison comparison);

 private:
  void Run();
  absl::Status Send(const Comparison& comparison) const;
  bool HasNews() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) { return stopping_ || offered_; }

  const rpc::Channel& admin_;
  const Id environment_;
  mutable absl::Mutex mutex_;
  std::optional<Comparison> offered_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread thread_;
};

}  // namespace serin::config
