#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"

#include "serin/client/v1/config.grpc.pb.h"

namespace serin::sdk {

absl::Status StatusOfCall(const grpc::Status& status);

// One client's connections, each of which lasts while a link uses it. Thread-safe.
class Connections {
 public:
  // Never reuses a failed channel, so that gRPC's back-off does not add to RetrySchedule's.
  std::shared_ptr<grpc::Channel> To(const std::string& address, const std::string& ca_file);

 private:
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<grpc::Channel>> channels_;
};

// A channel to one replica, with the client's access key. Every call ends at once when `stop` is
// requested. Not thread-safe.
class ReplicaLink {
 public:
  // A call's context, with the access key and the link's way to cancel it.
  struct Call {
    explicit Call(const ReplicaLink& link);

    grpc::ClientContext context;
    std::stop_callback<std::function<void()>> cancel;
  };

  ReplicaLink(std::shared_ptr<grpc::Channel> channel, std::string access_key, std::stop_token stop)
      : channel_(std::move(channel)), access_key_(std::move(access_key)), stop_(std::move(stop)) {}

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }

  absl::StatusOr<std::vector<std::string>> ListReplicas() const;

  // Whether the replica would serve, for any namespace, a view other than the one `held` names.
  absl::StatusOr<bool> Differs(const client::v1::Subscribe& held) const;

 private:
  std::shared_ptr<grpc::Channel> channel_;
  std::string access_key_;
  std::stop_token stop_;
};

}  // namespace serin::sdk
