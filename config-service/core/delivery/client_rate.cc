#include "config-service/core/delivery/client_rate.h"

#include <string>

#include "absl/strings/strip.h"
#include "grpcpp/server_context.h"

#include "common/base/error.h"

namespace serin::config {

absl::Status ClientRate::Admit(absl::string_view ip) {
  if (limiter_.Admit(absl::StripPrefix(ip, "::ffff:"), per_second_, clock_.Now()))
    return absl::OkStatus();
  return Error(reasons::kRateLimited, "the limit is ", per_second_,
               " requests a second from each address; try again in a second");
}

absl::Status ClientRate::Admit(const grpc::ServerContextBase& call) {
  // Like ipv4:10.0.0.1:4000 or ipv6:%5B::1%5D:4000.
  const std::string peer = call.peer();
  absl::string_view ip = absl::string_view(peer).substr(0, peer.rfind(':'));
  ip.remove_prefix(ip.find(':') + 1);
  return Admit(absl::StripSuffix(absl::StripPrefix(ip, "%5B"), "%5D"));
}

}  // namespace serin::config
