#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/base/macros.h"
#include "common/model/api/methods.h"
#include "common/net/client/dial.h"

namespace serin::rpc {

// Header names are in lower case.
using Headers = std::map<std::string, std::string>;

// A channel with Serin's message limit, keep-alives and quick reconnection. It has a connection
// of its own, spreads calls over every address that `address` resolves to, and uses no proxy.
std::shared_ptr<grpc::Channel> OpenChannel(const std::string& address, const dial::Tls& tls = {});

// Makes blocking unary calls without generated stubs. Thread-safe.
//
//   const rpc::Channel portal("127.0.0.1:9070", {{"authorization", "Bearer " + token}});
//   ASSIGN_OR_RETURN(const v1::App app, portal.Call<v1::App>(get_app_request));
class Channel {
 public:
  static constexpr absl::Duration kDefaultTimeout = absl::Seconds(60);

  // `headers` go with every call.
  explicit Channel(const std::string& address, Headers headers = {}, const dial::Tls& tls = {})
      : channel_(OpenChannel(address, tls)), headers_(std::move(headers)) {}

  // The same connection, with other headers.
  Channel With(Headers headers) const {
    Channel other = *this;
    other.headers_ = std::move(headers);
    return other;
  }

  // Calls the method that takes `request`.
  template <typename Response>
  absl::StatusOr<Response> Call(const Message& request,
                                absl::Duration timeout = kDefaultTimeout) const {
    Response response;
    RETURN_IF_ERROR(CallInto(request, response, timeout));
    return response;
  }

  absl::Status CallInto(const Message& request, Message& response,
                        absl::Duration timeout = kDefaultTimeout) const;

  // Returns the reply as it was serialized.
  absl::StatusOr<std::string> CallRaw(const Method& method, const std::string& request,
                                      const Headers& more_headers, absl::Time deadline) const;

 private:
  std::shared_ptr<grpc::Channel> channel_;
  Headers headers_;
};

}  // namespace serin::rpc
