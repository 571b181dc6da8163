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

// Paths of PEM files that gRPC reads again while a channel lasts. It aborts the process on an empty
// certificate or key, and takes empty authorities for the system's, so each is a tls::ValidatedCopy
// and never a user's file. Each path may be empty.
struct WatchedFiles {
  std::string authorities;
  std::string chain;
  std::string key;
};

struct Tls {
  // The CA bundle to trust, in place of the system's. It is read as the channel opens.
  std::string ca_file;
  // For Serin's own services, which use this in place of `ca_file`.
  WatchedFiles watched;
  // The name to expect in the server's certificate, in place of the address's host.
  std::string server_name;
};

// gRPC would report a file that it cannot use only as a failure to connect. An empty path is OK.
absl::Status CheckCaFile(const std::string& path);

std::shared_ptr<grpc::Channel> Dial(const std::string& address, const Tls& tls,
                                    grpc::ChannelArguments& arguments);

}  // namespace serin::dial
