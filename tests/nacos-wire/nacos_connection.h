#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "nlohmann/json.hpp"

namespace grpc {
class Channel;
}  // namespace grpc

namespace serin::test {

struct NacosMessage {
  int error_code() const { return body.value("errorCode", -1); }

  std::string type;
  nlohmann::json body;
};

std::ostream& operator<<(std::ostream& stream, const NacosMessage& message);

// One TCP connection of a Nacos client. Thread-safe.
class NacosConnection {
 public:
  using Headers = std::map<std::string, std::string>;

  struct Setup {
    // The address that it states.
    std::string ip = "127.0.0.1";
    nlohmann::json labels = nlohmann::json::object();
    bool acknowledges = true;
  };

  // `headers` go with every call.
  explicit NacosConnection(const std::string& address, Headers headers = {});
  ~NacosConnection();

  // Opens the stream, and waits for the server's abilities.
  absl::Status SetUp(const Setup& setup, absl::Duration timeout);

  absl::StatusOr<NacosMessage> Call(const std::string& type, const nlohmann::json& body,
                                    absl::Duration timeout, const Headers& more = {}) const;
  absl::StatusOr<NacosMessage> CallWithText(const std::string& type, const std::string& body,
                                            absl::Duration timeout, const Headers& more = {}) const;

  // The oldest push that has not been taken. Unset if none comes in time, or the stream has ended.
  std::optional<NacosMessage> TakePush(absl::Duration timeout);
  // Why the stream has ended, if it has.
  std::optional<absl::Status> ending() const;

 private:
  struct Stream;

  void Follow(bool acknowledges);

  const std::shared_ptr<grpc::Channel> channel_;
  const Headers headers_;
  std::unique_ptr<Stream> stream_;
  mutable absl::Mutex mutex_;
  std::deque<NacosMessage> pushes_ ABSL_GUARDED_BY(mutex_);
  std::optional<absl::Status> ending_ ABSL_GUARDED_BY(mutex_);
  std::jthread reader_;
};

}  // namespace serin::test
