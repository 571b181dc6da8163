#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "nlohmann/json.hpp"

#include "common/model/format.h"
#include "common/model/resource_name.h"
#include "config-service/core/discovery/listing.h"

// The parts of answers that are the same over HTTP and gRPC.
namespace serin::config::nacos_api {

using Json = nlohmann::json;

// Bytes that are not UTF-8 become U+FFFD.
std::string Dump(const Json& json);

// Nacos's name for a format.
const char* TypeOf(Format format);

Json ObjectOf(const registry::Metadata& metadata);
std::string GroupedName(const ResourceName& service);
// As it was spelled at its creation. Empty for a service that is not known.
ResourceName NameOf(const Listing& listing);
Json HostOf(const Selected::Pick& pick, const std::string& grouped_name);

// A service's info is these two texts joined. The second is the same for all who ask. Clients file
// the list under the names and `clusters` that they asked with, so the first echoes those.
std::string ServiceInfoHead(const std::string& name, const std::string& group,
                            const std::string& clusters, absl::Duration poll_interval,
                            int64_t time_ms);
std::shared_ptr<const std::string> ServiceInfoTail(const Listing& listing);

// Pages are numbered from 1.
absl::StatusOr<std::vector<std::string>> PageOf(const std::vector<std::string>& names, int64_t page,
                                                int64_t size);

}  // namespace serin::config::nacos_api
