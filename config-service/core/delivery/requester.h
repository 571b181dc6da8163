#pragma once

#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/resolution/client.h"
#include "common/net/http/message.h"
#include "config-service/core/replica/state.h"
#include "serin/v1/clients.pb.h"

namespace serin::config {

// Who asks for configuration, as a protocol's adapter has read it from the request.
struct Requester {
  Client client;
  // Whether the request shows that the client knows an access key's secret.
  std::function<bool(absl::string_view secret)> proves;
  v1::Client::Protocol protocol = v1::Client::PROTOCOL_GRPC;
  // False for one that only looks, and so is not listed or judged as a client.
  bool tracked = true;
  // What the protocol's clients expect a refusal to start with. May be null.
  const char* refusal_prefix = nullptr;
};

// Where the request comes from, by the word of any proxy in front of this server.
std::optional<IpAddress> SenderOf(const http::Request& request);

// Returns the id of the access key that the client has, if any, or ACCESS_KEY_NEEDED. Logs, now and
// then, a client that only observe mode lets through.
absl::StatusOr<std::string> AdmitClient(const State& state, const Client& client, Proves proves);

}  // namespace serin::config
