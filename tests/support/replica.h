#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

#include "client/stack/server.h"
#include "serin/client/v1/config.pb.h"
#include "tests/support/values.h"

namespace serin::test {

struct HttpAnswer {
  // 0 if nothing answered.
  int status = 0;
  std::string body;
};

HttpAnswer HttpGet(const stack::Server& service, const std::string& path);

// What a config replica's GET /status says.
struct ReplicaStatus {
  std::string environment;
  int64_t revision = 0;
  int64_t streams = 0;
  int64_t applied = 0;
  int64_t rejected = 0;
  int64_t polls = 0;
  int64_t throttled = 0;
  int64_t holders = 0;
};

ReplicaStatus StatusOfReplica(const stack::Server& replica);

absl::StatusOr<client::v1::GetConfigResponse> GetConfig(
    const stack::Server& replica, const client::v1::GetConfigRequest& request);

// The keys that a view lists.
Values ValuesOf(const client::v1::View& view);

}  // namespace serin::test
