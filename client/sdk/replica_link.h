#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "grpcpp/client_context.h"
#include "grpcpp/completion_queue.h"

#include "serin/client/v1/config.grpc.pb.h"

namespace serin::sdk {

using Clock = std::chrono::steady_clock;

// A connection to one replica. Every call has a time limit, and ends at once when `stop` is
// requested. Not thread-safe.
class ReplicaLink {
 public:
  ReplicaLink(const std::string& address, std::string access_key, std::stop_token stop);

  absl::StatusOr<std::vector<std::string>> ListReplicas() const;

  // Whether the replica would serve, for any namespace, a view other than the one `held` names.
  absl::StatusOr<bool> Differs(const client::v1::Subscribe& held) const;

 private:
  friend class WatchStream;

  // A call's context, with the access key and the link's way to cancel it.
  struct Call {
    explicit Call(const ReplicaLink& link);

    grpc::ClientContext context;
    std::stop_callback<std::function<void()>> cancel;
  };

  std::string access_key_;
  std::stop_token stop_;
  std::unique_ptr<client::v1::ConfigService::Stub> service_;
};

// A Watch call with deadlines, which gRPC's blocking streams lack. After an error, only destroy it.
class WatchStream {
 public:
  explicit WatchStream(const ReplicaLink& link);
  ~WatchStream();

  // Connects and subscribes.
  absl::Status Open(const client::v1::Subscribe& subscribe);
  absl::Status Send(const client::v1::Report& report);
  // Nothing if `deadline` comes first; the stream is then still good.
  absl::StatusOr<std::optional<client::v1::WatchResponse>> Read(Clock::time_point deadline);

  // Runs `work`, which must not use the stream. gRPC reads the answers to its keep-alive pings only
  // while somebody waits on the stream, so another thread does that meanwhile.
  void KeepAliveDuring(absl::FunctionRef<void()> work);

 private:
  // An operation on the stream. Its address is its tag.
  struct Operation {
    bool pending = false;
    bool ok = false;
  };

  static void* Begin(Operation& operation);
  // False if `deadline` comes first.
  bool Await(const Operation& operation, Clock::time_point deadline);
  absl::Status AwaitSending(Clock::duration patience, const char* complaint);
  absl::Status Write(const client::v1::WatchRequest& request);
  // Waits for the call to end, and returns why it did.
  absl::Status Finish();

  grpc::CompletionQueue queue_;
  ReplicaLink::Call call_;
  std::unique_ptr<
      grpc::ClientAsyncReaderWriter<client::v1::WatchRequest, client::v1::WatchResponse>>
      stream_;
  client::v1::WatchResponse incoming_;
  Operation sending_;
  Operation reading_;
  // Whether a read has begun whose result has not been returned.
  bool read_begun_ = false;
  bool finished_ = false;
};

}  // namespace serin::sdk
