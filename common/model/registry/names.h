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
// NOT_FOUND, for an instance's own call.
absl::Status InstanceNotRegistered(const ResourceName& name);

// Where an instance is, as it was spelled. InstanceKey is the same for every spelling.
struct InstanceAddress {
  // `ip` is an IP address or a host name. An empty cluster is the default one. The port may be 0,
  // which Dubbo's consumers register.
  static absl::StatusOr<InstanceAddress> From(absl::string_view ip, int64_t port,
                                              absl::string_view cluster);
  // Takes `ip:port:cluster`, or `ip:port` with an IPv6 address in brackets, which are then dropped.
  static absl::StatusOr<InstanceAddress> Parse(absl::string_view id);
  // For typed input, in which brackets are never part of the address. Refuses a bare IPv6 address
  // whose last number could be a port or a cluster.
  static absl::StatusOr<InstanceAddress> ParseTyped(absl::string_view text);

  // `ip:port:cluster`.
  Id id() const;
  // The name of this instance of `service`.
  ResourceName In(ResourceName service) const;

  std::string ip;
  int port = 0;
  Id cluster;
};

// An instance's name, with its address checked and its cluster filled in.
absl::StatusOr<ResourceName> ParseInstanceName(absl::string_view text);

// Keys within an environment that are the same for every spelling of a name:
// "public/default_group/orders" and "public/default_group/orders/10.0.0.7:8080:default". Services
// that differ only in letter case share them, so ServiceIndex gives the keys that are stored.
std::string ServiceKey(const ResourceName& name);
std::string InstanceKey(const ResourceName& name);
// The key of the instance `id` of the service that is stored under `service_key`.
std::string InstanceKeyUnder(absl::string_view service_key, const Id& id);
absl::string_view ServiceKeyIn(absl::string_view instance_key);

}  // namespace serin::registry
