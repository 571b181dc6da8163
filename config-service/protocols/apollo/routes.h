#pragma once

#include <memory>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "common/net/http/message.h"
#include "config-service/core/delivery/delivery.h"
#include "config-service/core/tracking/peers.h"
#include "config-service/protocols/apollo/poll.h"

namespace serin::config::apollo {

struct Options {
  // How long a poll with no news is held.
  absl::Duration poll_timeout;
  // How far a signed request's time may be from this server's.
  absl::Duration allowed_clock_skew;
};

// Apollo's client protocol, as an adapter over Delivery. Thread-safe, and never blocks.
class Routes {
 public:
  Routes(Delivery& delivery, const Peers& peers, Options options)
      : delivery_(delivery),
        peers_(peers),
        options_(options),
        polls_{delivery, options.poll_timeout} {}

  // Whether a request for this path is for Handle.
  static bool Owns(absl::string_view path);
  void Handle(const http::Request& request, const std::shared_ptr<http::Reply>& reply);

  const Throttle& throttle() const { return polls_.throttle; }

 private:
  absl::Status Dispatch(const http::Request& request, const std::shared_ptr<http::Reply>& reply);

  Delivery& delivery_;
  const Peers& peers_;
  const Options options_;
  Polls polls_;
};

}  // namespace serin::config::apollo
