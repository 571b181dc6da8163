#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/resolution/ip_address.h"
#include "common/net/http/message.h"

namespace serin::portal {

// The proxies whose X-Forwarded-For header is believed.
class TrustedProxies {
 public:
  // Each is an address or a CIDR range.
  static absl::StatusOr<TrustedProxies> Parse(const std::vector<std::string>& ranges);

  // The IP address that `request` came from: the nearest hop that is not a trusted proxy. Each
  // proxy appends its own peer, so whatever is to the left of that hop may be made up.
  std::string CallerOf(const http::Request& request) const;

 private:
  bool Trusts(const IpAddress& address) const;

  std::vector<IpRange> ranges_;
};

}  // namespace serin::portal
