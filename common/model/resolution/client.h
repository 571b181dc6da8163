#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/id.h"
#include "common/model/resolution/ip_address.h"

namespace serin {

// What a client says about itself, in whichever protocol. Any of it may be empty.
struct ClientClaims {
  absl::string_view app;
  absl::string_view cluster;
  absl::string_view data_center;
  absl::string_view id;
  absl::string_view ip;
  std::vector<std::string> labels;
};

// A client's validated claims: all that decides what it is served.
struct Client {
  static absl::StatusOr<Client> From(ClientClaims claims);

  // Empty for a client that reads only public namespaces.
  Id app;
  Id cluster = DefaultCluster();
  Id data_center;
  std::string id;
  std::optional<IpAddress> ip;
  std::vector<std::string> labels;
  // Whether it is served only its own app and cluster, as Nacos's tenants are kept apart.
  bool is_isolated = false;
};

}  // namespace serin
