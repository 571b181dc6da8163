#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/resource_name.h"

// How services and instances are named, and their look-up keys.
namespace serin::registry {

inline constexpr absl::string_view kDefaultTenant = "public";
inline constexpr absl::string_view kDefaultGroup = "DEFAULT_GROUP";
inline constexpr absl::string_view kDefaultCluster = "DEFAULT";

// An empty tenant or group is the default one.
absl::StatusOr<ResourceName> GroupName(const Id& env, absl::string_view tenant,
                                       absl::string_view group);
absl::StatusOr<ResourceName> ServiceName(const Id& env, absl::string_view tenant,
                                         absl::string_view group, absl::string_view service);

// NOT_FOUND, for the service that `name` is or is in.
absl::Status ServiceNotFound(const ResourceName& name);

// Where an instance is. Each address has one spelling, so equal ones have equal ids.
struct InstanceAddress {
  // An empty cluster is the default one.
  static absl::StatusOr<InstanceAddress> From(absl::string_view ip, int64_t port,
                                              absl::string_view cluster);
  // Takes `ip:port:cluster`. As people type it, the cluster may be left out, and an IPv6 address
  // may be in brackets, as it must be then.
  static absl::StatusOr<InstanceAddress> Parse(absl::string_view id);
  // For typed input. Refuses a bare IPv6 address whose last number could be a port or a cluster.
  static absl::StatusOr<InstanceAddress> ParseTyped(absl::string_view text);

  // `ip:port:cluster`.
  Id id() const;
  // The name of this instance of `service`.
  ResourceName In(ResourceName service) const;

  std::string ip;
  int port = 0;
  Id cluster;
};

// An instance's name, with its address in the one spelling.
absl::StatusOr<ResourceName> ParseInstanceName(absl::string_view text);

// The look-up keys of a service and an instance within their environment, in the change log too:
// "public/default_group/orders" and "public/default_group/orders/10.0.0.7:8080:default".
std::string ServiceKey(const ResourceName& name);
std::string InstanceKey(const ResourceName& name);
absl::string_view ServiceKeyIn(absl::string_view instance_key);

}  // namespace serin::registry
