#include "tests/support/replica.h"

#include <stdexcept>

#include "nlohmann/json.hpp"

#include "common/rpc/channel.h"
#include "tests/support/program.h"

namespace serin::test {

ReplicaStatus StatusOfReplica(const stack::Server& replica) {
  const Outcome curl =
      RunProgram({"curl", "--disable", "--noproxy", "*", "--silent", "--show-error", "--fail",
                  "http://" + replica.http_address() + "/status"});
  if (curl.exit_code != 0) throw std::runtime_error(replica.name() + ": " + curl.err);
  const nlohmann::json status = nlohmann::json::parse(curl.out);
  return {.environment = status.at("environment"),
          .revision = status.at("revision"),
          .streams = status.at("streams"),
          .applied = status.at("applied"),
          .rejected = status.at("rejected")};
}

absl::StatusOr<client::v1::GetConfigResponse> GetConfig(
    const stack::Server& replica, const client::v1::GetConfigRequest& request) {
  return rpc::Channel(replica.address()).Call<client::v1::GetConfigResponse>(request);
}

Values ValuesOf(const client::v1::View& view) {
  return {view.values().begin(), view.values().end()};
}

}  // namespace serin::test
