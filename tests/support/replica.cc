#include "tests/support/replica.h"

#include <stdexcept>

#include "nlohmann/json.hpp"

#include "common/net/rpc/channel.h"
#include "tests/support/program.h"

namespace serin::test {

HttpAnswer HttpGet(const stack::Server& service, const std::string& path) {
  const Outcome curl =
      RunProgram({"curl", "--disable", "--noproxy", "*", "--silent", "--write-out",
                  "%{stderr}%{http_code}", "http://" + service.http_address() + path});
  return {.status = std::stoi(curl.err), .body = curl.out};
}

ReplicaStatus StatusOfReplica(const stack::Server& replica) {
  const HttpAnswer answer = HttpGet(replica, "/status");
  if (answer.status != 200) throw std::runtime_error(replica.name() + " gave no status");
  const nlohmann::json status = nlohmann::json::parse(answer.body);
  return {.environment = status.at("environment"),
          .revision = status.at("revision"),
          .streams = status.at("streams"),
          .applied = status.at("applied"),
          .rejected = status.at("rejected"),
          .polls = status.at("polls"),
          .throttled = status.at("throttled"),
          .holders = status.at("holders")};
}

absl::StatusOr<client::v1::GetConfigResponse> GetConfig(
    const stack::Server& replica, const client::v1::GetConfigRequest& request) {
  return rpc::Channel(replica.address()).Call<client::v1::GetConfigResponse>(request);
}

Values ValuesOf(const client::v1::View& view) {
  return {view.values().begin(), view.values().end()};
}

}  // namespace serin::test
