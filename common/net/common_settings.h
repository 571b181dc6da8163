#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "common/net/client/dial.h"
#include "common/net/tls/authorities.h"
#include "common/net/tls/certificates.h"

namespace serin {

// The flags that every service has.
struct CommonSettings {
  static absl::StatusOr<CommonSettings> Read();

  // `address` with the scheme that others need to reach this service there.
  std::string Advertised(const std::string& address) const;

  // Null without TLS.
  std::shared_ptr<tls::Certificates> certificates;
  // Null if they are the system's.
  std::shared_ptr<tls::Authorities> authorities;
  // Good for as long as the two above last.
  dial::Tls to_admin;
  dial::Tls to_others;
  size_t grpc_max_connections = 0;
  absl::Duration shutdown_delay;
};

}  // namespace serin
