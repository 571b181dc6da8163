#pragma once

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "client/stack/server.h"

// Nacos's clients are given an HTTP port, and dial gRPC 1000 above it. A test's replica has any
// free port for gRPC, so its HTTP port is moved to suit.
namespace serin::test {

inline constexpr int kGrpcPortOffset = 1000;

// Every other thousand. While Linux hands none of these out, the port 1000 below a free one is
// free too.
inline std::string PortsKeptForHttp() {
  std::vector<std::string> ranges;
  for (int first = 32000; first < 62000; first += 2 * kGrpcPortOffset) {
    ranges.push_back(absl::StrCat(first, "-", first + kGrpcPortOffset - 1));
  }
  return absl::StrJoin(ranges, ",");
}

inline std::string NacosAddressOf(const stack::Server& replica) {
  const int grpc_port = std::stoi(replica.address().substr(replica.address().rfind(':') + 1));
  return absl::StrCat("127.0.0.1:", grpc_port - kGrpcPortOffset);
}

}  // namespace serin::test
