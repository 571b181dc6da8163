#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/resolution/client.h"
#include "common/net/http/message.h"
#include "common/net/http/target.h"
#include "config-service/core/delivery/requester.h"
#include "config-service/protocols/apollo/signature.h"

namespace serin::config::apollo {

// A request to one of Apollo's routes. It lasts only until the route's function returns.
struct Call {
  const http::Request& request;
  const http::Target& target;
  const std::shared_ptr<http::Reply>& reply;
  Signature signature;
};

// Who is asking. Apollo takes any text for a cluster, a data centre or an address, and its clients
// must not fail to start over one, so text that could name none of ours counts as not given.
absl::StatusOr<Requester> RequesterOf(const Call& call, absl::string_view app,
                                      absl::string_view cluster);

}  // namespace serin::config::apollo
