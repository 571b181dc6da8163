#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "common/net/client/http_call.h"

namespace serin::cli {

// A server of Nacos's v1 HTTP API: a running Nacos, or a config replica.
class NacosServer {
 public:
  using Parameters = std::vector<std::pair<std::string, std::string>>;

  // A URL without a path stands for the usual `/nacos`. Errors begin with `title`.
  static absl::StatusOr<NacosServer> At(const std::string& url, std::string title);

  // As the user in NACOS_USERNAME and NACOS_PASSWORD, if there is one.
  absl::Status SignIn();
  // Whether it refuses configuration to a client that has not signed in. Call it before SignIn.
  absl::StatusOr<bool> DemandsSignIn();

  // `path` is like `/v1/cs/configs`.
  absl::StatusOr<outbound::Answer> Get(const std::string& path, Parameters parameters,
                                       std::vector<std::string> headers = {});
  // The error for an answer that its caller has no use for.
  absl::Status Unexpected(const std::string& path, const outbound::Answer& answer) const;

 private:
  NacosServer(std::string base, std::string title)
      : base_(std::move(base)), title_(std::move(title)) {}

  absl::StatusOr<outbound::Answer> Call(const outbound::Request& request);

  std::string base_;
  std::string title_;
  std::string token_;
  outbound::Session session_;
};

}  // namespace serin::cli
