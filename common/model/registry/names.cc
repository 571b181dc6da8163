#include "common/model/registry/names.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/registry/host.h"

namespace serin::registry {
namespace {

absl::StatusOr<Id> IdOr(IdKind kind, absl::string_view text, absl::string_view otherwise) {
  return Id::Parse(kind, absl::StripAsciiWhitespace(text).empty() ? otherwise : text);
}

// Takes the part after the last colon off `text`.
absl::string_view TakeLastPart(absl::string_view& text) {
  const size_t colon = text.rfind(':');
  if (colon == absl::string_view::npos) return "";
  const absl::string_view part = text.substr(colon + 1);
  text = text.substr(0, colon);
  return part;
}

}  // namespace

absl::StatusOr<ResourceName> GroupName(const Id& env, absl::string_view tenant,
                                       absl::string_view group) {
  ResourceName name{.env = env};
  ASSIGN_OR_RETURN(name.tenant, IdOr(IdKind::kTenant, tenant, kDefaultTenant));
  ASSIGN_OR_RETURN(name.group, IdOr(IdKind::kGroup, group, kDefaultGroup));
  return name;
}

absl::StatusOr<ResourceName> ServiceName(const Id& env, absl::string_view tenant,
                                         absl::string_view group, absl::string_view service) {
  ASSIGN_OR_RETURN(ResourceName name, GroupName(env, tenant, group));
  ASSIGN_OR_RETURN(name.service, Id::Parse(IdKind::kService, service));
  return name;
}

absl::Status ServiceNotFound(const ResourceName& name) {
  return Error(reasons::kNotFound, "service not found: ", name.service.str(), " in tenant ",
               name.tenant.str(), ", group ", name.group.str(), ", of environment ",
               name.env.str());
}

absl::Status InstanceNotRegistered(const ResourceName& name) {
  return Error(reasons::kNotFound, "instance ", name.instance.str(), " of service ",
               name.service.str(), " is not registered");
}

absl::StatusOr<InstanceAddress> InstanceAddress::From(absl::string_view ip, int64_t port,
                                                      absl::string_view cluster) {
  constexpr int kLastPort = 65535;
  ip = absl::StripAsciiWhitespace(ip);
  RETURN_IF_ERROR(CanonicalHost(ip).status());
  if (port < 0 || port > kLastPort) {
    return Error(reasons::kInvalidField, "the port is ", port, ", but must be from 0 to ",
                 kLastPort);
  }
  ASSIGN_OR_RETURN(Id cluster_id, IdOr(IdKind::kCluster, cluster, kDefaultCluster));
  return InstanceAddress{std::string(ip), static_cast<int>(port), std::move(cluster_id)};
}

absl::StatusOr<InstanceAddress> InstanceAddress::Parse(absl::string_view id) {
  absl::string_view ip = absl::StripAsciiWhitespace(id);
  absl::string_view cluster = TakeLastPart(ip);
  const bool lacks_cluster = absl::EndsWith(ip, "]") || !absl::StrContains(ip, ':');
  const absl::string_view port = lacks_cluster ? std::exchange(cluster, "") : TakeLastPart(ip);
  if (int64_t number = 0; absl::SimpleAtoi(port, &number)) {
    return From(lacks_cluster ? WithoutBrackets(ip) : ip, number, cluster);
  }
  return Error(
      reasons::kInvalidName, Quote(id),
      " is not an instance: write one like 10.0.0.7:8080, [fd00::7]:8080, db.local:5432 or "
      "10.0.0.7:8080:CLUSTER");
}

absl::StatusOr<InstanceAddress> InstanceAddress::ParseTyped(absl::string_view text) {
  absl::string_view rest = text;
  if (int64_t number = 0; absl::SimpleAtoi(TakeLastPart(rest), &number) &&
                          std::ranges::count(rest, ':') > 1 && !absl::StrContains(rest, ']')) {
    return Error(reasons::kInvalidName, "there is no telling where the address ends in ",
                 Quote(text), "; put it in brackets, as in [fd00::7]:8080");
  }
  ASSIGN_OR_RETURN(InstanceAddress address, Parse(text));
  address.ip = std::string(WithoutBrackets(address.ip));
  return address;
}

Id InstanceAddress::id() const { return Id(absl::StrCat(ip, ":", port, ":", cluster.str())); }

ResourceName InstanceAddress::In(ResourceName service) const {
  service.instance = id();
  return service;
}

absl::StatusOr<ResourceName> ParseInstanceName(absl::string_view text) {
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(text, {NameKind::kInstance}));
  ASSIGN_OR_RETURN(const InstanceAddress address, InstanceAddress::Parse(name.instance.str()));
  return address.In(name);
}

std::string ServiceKey(const ResourceName& name) {
  return absl::StrCat(name.tenant.key(), "/", name.group.key(), "/", name.service.key());
}

std::string InstanceKey(const ResourceName& name) {
  return InstanceKeyUnder(ServiceKey(name), name.instance);
}

std::string InstanceKeyUnder(absl::string_view service_key, const Id& id) {
  absl::string_view host = id.key();
  const absl::string_view cluster = TakeLastPart(host);
  const absl::string_view port = TakeLastPart(host);
  return absl::StrCat(service_key, "/", CanonicalHost(host).value_or(std::string(host)), ":", port,
                      ":", cluster);
}

absl::string_view ServiceKeyIn(absl::string_view instance_key) {
  return instance_key.substr(0, instance_key.rfind('/'));
}

}  // namespace serin::registry
