#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cli/input/connection.h"
#include "common/base/macros.h"
#include "common/net/rpc/channel.h"
#include "common/net/rpc/paging.h"

namespace serin::cli {

// The getter of the items on a page of a list, such as &v1::ListAppsResponse::apps.
template <typename Response, typename Item>
using ItemsGetter = const google::protobuf::RepeatedPtrField<Item>& (Response::*)() const;

// A client of the portal's management API. Retries a call a few times while the portal is
// unavailable, and gives each change a request id, so that it takes effect only once.
class Portal {
 public:
  // Replaces the sending of each call. `direct` is the same portal without the interceptor.
  using Interceptor = std::function<absl::Status(const Portal& direct, const rpc::Message& request,
                                                 rpc::Message& response)>;

  explicit Portal(const Connection& connection, Interceptor interceptor = nullptr);

  const Connection& connection() const { return connection_; }

  template <typename Response>
  absl::StatusOr<Response> Call(const rpc::Message& request) const {
    Response response;
    RETURN_IF_ERROR(CallInto(request, response));
    return response;
  }

  // One short attempt with no retries, for a result that the command can do without.
  template <typename Response>
  absl::StatusOr<Response> TryCall(const rpc::Message& request) const {
    return channel_.Call<Response>(request, absl::Seconds(2));
  }

  // Runs every check of a change and returns its reply, but writes nothing.
  template <typename Response, typename Request>
  absl::StatusOr<Response> DryRun(Request request) const {
    request.set_validate_only(true);
    return Call<Response>(request);
  }

  // Calls a method whose request is only a name: Get<v1::GetAppRequest, v1::App>("apps/shop").
  template <typename Request, typename Response>
  absl::StatusOr<Response> Get(const std::string& name) const {
    Request request;
    request.set_name(name);
    return Call<Response>(request);
  }

  // Fetches page after page of a list, up to `limit` items.
  template <typename Request, typename Response, typename Item>
  absl::StatusOr<std::vector<Item>> List(Request request, ItemsGetter<Response, Item> items,
                                         size_t limit = std::numeric_limits<size_t>::max()) const {
    return rpc::ListAll(*this, std::move(request), items, limit);
  }

  absl::Status CallInto(const rpc::Message& request, rpc::Message& response) const;

 private:
  absl::Status AddErrorContext(const absl::Status& status, bool is_change) const;

  Connection connection_;
  rpc::Channel channel_;
  Interceptor interceptor_;
};

}  // namespace serin::cli
