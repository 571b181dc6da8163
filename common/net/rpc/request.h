#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "common/model/api/methods.h"
#include "common/net/server/in_flight.h"

namespace serin::rpc {

// How many bytes a request has. With it, a server makes only as much room as is needed.
inline constexpr const char* kRequestBytesHeader = "serin-request-bytes";

// A parsed request, and the room that it takes.
struct Request {
  net::InFlight::Permit room;
  std::unique_ptr<Message> message;
};

// As ParseRequest, once there is room. LIMIT_EXCEEDED if it has too many parts.
absl::StatusOr<Request> ParseInTurn(net::InFlight& in_flight, const std::string& user,
                                    const Method& method, const std::string& bytes,
                                    absl::Time deadline);

}  // namespace serin::rpc
