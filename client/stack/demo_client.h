#pragma once

#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"

#include "serin/client/v1/config.grpc.pb.h"

namespace serin::stack {

// An application in the demo: it watches one key of the default namespace over a connection of its
// own, and rejects a view in which that key is not a whole number. Thread-safe.
class DemoClient {
 public:
  DemoClient(const std::string& config_address, client::v1::Client identity, std::string key);
  ~DemoClient();

  const client::v1::Client& identity() const { return identity_; }

  // Every value of the key that it has been offered, in order. Empty text stands for a missing key.
  std::vector<std::string> ValuesSeen() const;
  // An error once the stream has ended.
  absl::Status StreamStatus() const;

 private:
  void Follow();
  // Returns the key's value in `view`.
  std::string Receive(const client::v1::View& view);

  const client::v1::Client identity_;
  const std::string key_;
  const std::unique_ptr<client::v1::ConfigService::Stub> stub_;
  grpc::ClientContext context_;

  mutable absl::Mutex mutex_;
  std::vector<std::string> values_seen_ ABSL_GUARDED_BY(mutex_);
  absl::Status stream_status_ ABSL_GUARDED_BY(mutex_);

  std::thread follower_;
};

}  // namespace serin::stack
