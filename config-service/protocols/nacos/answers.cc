#include "config-service/protocols/nacos/answers.h"

#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "nlohmann/json.hpp"

#include "common/base/to_vector.h"
#include "common/net/http/status.h"
#include "config-service/protocols/nacos/registration.h"

namespace serin::config::nacos {
namespace {

using Json = nlohmann::json;

constexpr const char* kJsonType = "application/json;charset=UTF-8";
constexpr const char* kRevisionHeader = "Serin-Revision";

http::Response JsonResponse(const Json& json) {
  return {.content_type = kJsonType, .body = json.dump()};
}

http::Response AtRevision(http::Response response, int64_t revision) {
  response.headers.emplace_back(kRevisionHeader, absl::StrCat(revision));
  return response;
}

Json ObjectOf(const registry::Metadata& metadata) {
  Json object = Json::object();
  for (const auto& [key, value] : metadata) object[key] = value;
  return object;
}

std::string GroupedName(const ResourceName& service) {
  return absl::StrCat(service.group.str(), "@@", service.service.str());
}

// As it was spelled at its creation. Empty for a service that is not known.
ResourceName NameOf(const Listing& listing) {
  return ResourceName::Parse(listing.service().name()).value_or(ResourceName());
}

Json Host(const Selected::Pick& pick, const std::string& service) {
  const v1::Instance& instance = *pick.instance;
  return {{"instanceId", absl::StrCat(instance.ip(), "#", instance.port(), "#", instance.cluster(),
                                      "#", service)},
          {"ip", instance.ip()},
          {"port", instance.port()},
          {"weight", pick.weight},
          {"healthy", pick.healthy},
          {"enabled", instance.enabled()},
          {"ephemeral", !registry::IsPersistent(instance.registration())},
          {"clusterName", instance.cluster()},
          {"serviceName", service},
          {"metadata", ObjectOf(instance.metadata())}};
}

// The part of a service's info that is the same for all who ask, and its closing brace.
std::string HostsAndProtection(const Listing& listing) {
  const std::string service = GroupedName(NameOf(listing));
  Json hosts = Json::array();
  for (const Selected::Pick& pick : listing.selected().picks) hosts.push_back(Host(pick, service));
  const Json rest{{"hosts", std::move(hosts)},
                  {"reachProtectionThreshold", listing.selected().is_protected}};
  return rest.dump().substr(1);
}

}  // namespace

http::Response Failure(const absl::Status& error, int status_if_missing) {
  int status = http::StatusFor(error.code());
  if (absl::IsUnauthenticated(error)) status = 403;
  if (absl::IsAlreadyExists(error)) status = 400;
  if (absl::IsNotFound(error)) status = status_if_missing;
  return {.status = status, .body = std::string(error.message())};
}

http::Response Ok(int64_t revision) { return AtRevision({.body = "ok"}, revision); }

http::Response Updated(const std::vector<SharedInstance>& instances, int64_t revision) {
  const auto updated = ToVector(instances, [](const SharedInstance& instance) {
    return absl::StrCat(
        instance->ip(), ":", instance->port(), ":unknown:", instance->cluster(),
        registry::IsPersistent(instance->registration()) ? ":persist" : ":ephemeral");
  });
  return AtRevision(JsonResponse({{"updated", updated}}), revision);
}

http::Response ServiceInfo(const Discovery::Listed& listed, const ResourceName& asked,
                           const std::string& clusters, absl::Duration poll_interval) {
  http::Response response = JsonResponse({{"name", GroupedName(asked)},
                                          {"groupName", asked.group.str()},
                                          {"clusters", clusters},
                                          {"cacheMillis", absl::ToInt64Milliseconds(poll_interval)},
                                          {"lastRefTime", absl::ToUnixMillis(absl::Now())},
                                          {"checksum", ""},
                                          {"allIPs", false},
                                          {"valid", true}});
  response.body.back() = ',';
  response.shared_body = listed.listing->Json([&] { return HostsAndProtection(*listed.listing); });
  response.while_sending = [listed, body = response.shared_body](auto disconnect) {
    return listed.Sending(*body, std::move(disconnect));
  };
  return AtRevision(std::move(response), listed.revision);
}

http::Response InstanceDetail(const SharedInstance& instance, const ResourceName& service) {
  Json detail = Host({instance, instance->weight(), instance->healthy()}, GroupedName(service));
  detail["service"] = GroupedName(service);
  return JsonResponse(detail);
}

http::Response ServiceDetail(const Listing& listing) {
  const v1::Service& service = listing.service();
  std::set<std::string> names;
  for (const Selected::Pick& pick : listing.selected().picks)
    names.insert(pick.instance->cluster());
  Json clusters = Json::array();
  for (const std::string& name : names) {
    clusters.push_back(
        {{"name", name}, {"healthChecker", {{"type", "NONE"}}}, {"metadata", Json::object()}});
  }
  const ResourceName name = NameOf(listing);
  return JsonResponse(
      {{"namespaceId", name.tenant.str()},
       {"groupName", name.group.str()},
       {"name", name.service.str()},
       {"protectThreshold", service.protect_threshold()},
       {"metadata", ObjectOf(service.metadata())},
       {"selector", service.selector().empty()
                        ? Json{{"type", "none"}}
                        : Json{{"type", "label"}, {"expression", service.selector()}}},
       {"clusters", std::move(clusters)}});
}

http::Response ServiceNames(const std::vector<std::string>& page, size_t count) {
  return JsonResponse({{"count", count}, {"doms", page}});
}

http::Response BeatTaken(absl::Duration interval) {
  return JsonResponse({{"code", 10200},
                       {"clientBeatInterval", absl::ToInt64Milliseconds(interval)},
                       {"lightBeatEnabled", true}});
}

http::Response BeatUnknown() {
  return JsonResponse(
      {{"code", 20404}, {"clientBeatInterval", absl::ToInt64Milliseconds(kUsualBeatInterval)}});
}

http::Response Metrics(bool up) { return JsonResponse({{"status", up ? "UP" : "STARTING"}}); }

}  // namespace serin::config::nacos
