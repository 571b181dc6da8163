#include "config-service/protocols/nacos/http/answers.h"

#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "common/base/to_vector.h"
#include "common/net/http/status.h"
#include "config-service/protocols/nacos/http/registration.h"
#include "config-service/protocols/nacos/shapes.h"

namespace serin::config::nacos_api {
namespace {

constexpr const char* kJsonType = "application/json;charset=UTF-8";
constexpr const char* kRevisionHeader = "Serin-Revision";

http::Response JsonResponse(const Json& json) {
  return {.content_type = kJsonType, .body = Dump(json)};
}

http::Response AtRevision(http::Response response, int64_t revision) {
  response.headers.emplace_back(kRevisionHeader, absl::StrCat(revision));
  return response;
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
  http::Response response{.content_type = kJsonType,
                          .body = ServiceInfoHead(GroupedName(asked), asked.group.str(), clusters,
                                                  poll_interval, absl::ToUnixMillis(absl::Now())),
                          .shared_body = ServiceInfoTail(*listed.listing)};
  response.while_sending = [listed, body = response.shared_body](auto disconnect) {
    return listed.Sending(*body, std::move(disconnect));
  };
  return AtRevision(std::move(response), listed.revision);
}

http::Response InstanceDetail(const SharedInstance& instance, const ResourceName& service) {
  Json detail = HostOf({instance, instance->weight(), instance->healthy()}, GroupedName(service));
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

http::Response SignedIn(const std::string& user, const std::string& token, absl::Duration life) {
  return JsonResponse({{"accessToken", token},
                       {"tokenTtl", absl::ToInt64Seconds(life)},
                       {"globalAdmin", false},
                       {"username", user}});
}

http::Response Metrics(bool up) { return JsonResponse({{"status", up ? "UP" : "STARTING"}}); }

}  // namespace serin::config::nacos_api
