#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "common/net/client/http_call.h"

namespace serin::admin::kube {

inline constexpr const char* kInCluster = "in-cluster";

// An API server's address, and Serin's credentials for it.
struct Access {
  // An https URL.
  std::string server;
  std::string token;
  outbound::Tls tls;
};

// The clusters that the operator has configured: a kubeconfig's contexts, and the one that this
// process runs in. Each call reads the files anew, so rotated credentials need no restart.
class Clusters {
 public:
  struct Settings {
    // Empty if there is none.
    std::filesystem::path kubeconfig;
    // Both empty outside a pod.
    std::string service_host;
    std::string service_port;
    std::filesystem::path service_account;
  };

  struct Listing {
    // Sorted.
    std::vector<std::string> ids;
    // The current context, or else the only cluster. May be empty.
    std::string default_id;
  };

  explicit Clusters(Settings settings) : settings_(std::move(settings)) {}

  // Both fail with CLUSTER_REFUSED, and never quote a credential.
  absl::StatusOr<Listing> List() const;
  absl::StatusOr<Access> Find(const std::string& id) const;

 private:
  Settings settings_;
};

}  // namespace serin::admin::kube
