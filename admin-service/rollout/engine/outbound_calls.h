#pragma once

#include <future>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/net/client/http_call.h"

namespace serin::admin {

// The calls to outside services that one rollout's stages are waiting for. Not thread-safe.
class OutboundCalls {
 public:
  using Requests = std::map<std::string, outbound::Request>;

  OutboundCalls() = default;
  OutboundCalls(const OutboundCalls&) = delete;
  OutboundCalls& operator=(const OutboundCalls&) = delete;
  ~OutboundCalls() { Clear(); }

  // Null if the call has not been made, or has not ended.
  const absl::StatusOr<outbound::Answer>* AnswerTo(int stage, const std::string& key) const;

  // Makes `wanted` the stage's calls: starts the new ones, and drops the others.
  void Keep(int stage, const Requests& wanted);
  void Clear();

 private:
  struct PendingCall {
    std::stop_source stop;
    std::shared_future<absl::StatusOr<outbound::Answer>> answer;
  };

  std::map<int, std::map<std::string, PendingCall>> by_stage_;
  // Destroying a future waits for its thread, so dropped calls are kept until they have stopped.
  std::vector<PendingCall> dropped_;
};

}  // namespace serin::admin
