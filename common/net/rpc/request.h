#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "common/model/api/methods.h"
#include "common/net/server/in_flight.h"

namespace serin::rpc {

// A request's size in bytes, so that a server reserves only as much memory as it needs.
inline constexpr const char* kRequestBytesHeader = "serin-request-bytes";

// A parsed request, and its share of the InFlight budget.
struct Request {
  net::InFlight::Permit room;
  std::unique_ptr<Message> message;
};

// Parses a request once `in_flight` has budget for its objects and list items. LIMIT_EXCEEDED if it
// has too many.
absl::StatusOr<Request> ParseWithinBudget(net::InFlight& in_flight, const std::string& user,
                                          const Method& method, const std::string& bytes,
                                          absl::Time deadline);

}  // namespace serin::rpc
