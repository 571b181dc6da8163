#pragma once

#include <memory>
#include <string>

#include "absl/status/status.h"

namespace grpc {
class Channel;
class ChannelArguments;
}  // namespace grpc

// How every gRPC client in Serin connects: over TLS if the address says so.
namespace serin::dial {

// Paths of PEM files, which are read again while a channel lasts. Each may be empty.
struct Tls {
  // Whom to trust, in place of the system's authorities.
  std::string ca_file;
  // Shown to a server that asks.
  std::string cert_file;
  std::string key_file;
  // The name to expect in the server's certificate, in place of the address's host.
  std::string server_name;
};

// gRPC would report a file that it cannot use only as a failure to connect. Passes an empty path.
absl::Status CheckCaFile(const std::string& path);

std::shared_ptr<grpc::Channel> Dial(const std::string& address, const Tls& tls,
                                    grpc::ChannelArguments& arguments);

}  // namespace serin::dial
