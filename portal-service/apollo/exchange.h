#pragma once

#include <map>
#include <string>

#include "common/apollo/json.h"
#include "common/base/macros.h"
#include "common/net/http/target.h"
#include "common/net/rpc/paging.h"
#include "portal-service/apollo/open_api.h"

namespace serin::portal {

// What a route answers. Null is an empty body.
using Json = nlohmann::ordered_json;

// One authenticated request to the Open API. A route reads the path, parameters and body from it,
// and makes management calls through it as the request's caller.
class Exchange {
 public:
  struct Parts {
    const Gateway& gateway;
    const http::Request& request;
    Credential credential;
    Principal principal;
    absl::Time deadline;
    ItemLimits limits;
    http::Target target;
    // The path's variable segments, by their names in the route's pattern.
    std::map<std::string, std::string> path;
  };

  explicit Exchange(Parts parts) : parts_(std::move(parts)) {}

  bool InPath(const std::string& name) const { return parts_.path.contains(name); }
  const std::string& Path(const std::string& name) const { return parts_.path.at(name); }
  std::string Parameter(absl::string_view name) const {
    return std::string(parts_.target.Parameter(name));
  }
  absl::StatusOr<bool> Flag(absl::string_view name, bool fallback = false) const;
  // A query parameter that must be a whole number from 0.
  absl::StatusOr<int64_t> Number(absl::string_view name, int64_t fallback = 0) const;
  // The JSON body. The reader must not outlive the exchange.
  absl::StatusOr<apollo::ObjectReader> Body();
  const ItemLimits& limits() const { return parts_.limits; }

  // Checks that there is such a user, and has the calls that follow made for them, as the
  // Open API's. Every route that writes what clients get calls this first.
  absl::Status ActFor(const std::string& user);
  // Calls ActFor with the query parameter `operator`, which is required.
  absl::Status ActForOperator();

  template <typename Response>
  absl::StatusOr<Response> Call(const rpc::Message& request) const {
    Response response;
    RETURN_IF_ERROR(CallInto(request, &response));
    return response;
  }
  absl::Status Do(const rpc::Message& request) const { return CallInto(request, nullptr); }

  // Calls a method whose request is only a name.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Get(const std::string& name) const {
    Request request;
    request.set_name(name);
    return Call<Response>(request);
  }

 private:
  absl::Status CallInto(const rpc::Message& request, rpc::Message* response) const;

  Parts parts_;
  nlohmann::json body_;
  mutable net::InFlight::Permit reply_slot_;
};

}  // namespace serin::portal
