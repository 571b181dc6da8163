#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"

#include "common/net/http/message.h"
#include "config-service/core/discovery/discovery.h"

// Answers in the shapes that Nacos's clients read.
namespace serin::config::nacos_api {

// Plain text, with the HTTP status that Nacos would give. For what is missing, that depends on
// the route.
http::Response Failure(const absl::Status& error, int status_if_missing = 400);
// For a change, with its revision in a header.
http::Response Ok(int64_t revision);
http::Response Updated(const std::vector<SharedInstance>& instances, int64_t revision);

// Clients file it under the name and `clusters` that they asked with, so both are echoed.
http::Response ServiceInfo(const Discovery::Listed& listed, const ResourceName& asked,
                           const std::string& clusters, absl::Duration poll_interval);
http::Response InstanceDetail(const SharedInstance& instance, const ResourceName& service);
http::Response ServiceDetail(const Listing& listing);
http::Response ServiceNames(const std::vector<std::string>& page, size_t count);
http::Response BeatTaken(absl::Duration interval);
// Has the client register again.
http::Response BeatUnknown();
http::Response SignedIn(const std::string& user, const std::string& token, absl::Duration life);
http::Response Metrics(bool up);

}  // namespace serin::config::nacos_api
