#include "config-service/protocols/nacos/shapes.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/error.h"

namespace serin::config::nacos_api {

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

const char* TypeOf(Format format) {
  switch (format) {
    case Format::kYaml:
      return "yaml";
    case Format::kJson:
      return "json";
    case Format::kXml:
      return "xml";
    case Format::kText:
      return "text";
    case Format::kProperties:
      break;
  }
  return "properties";
}

Json ObjectOf(const registry::Metadata& metadata) {
  Json object = Json::object();
  for (const auto& [key, value] : metadata) object[key] = value;
  return object;
}

std::string GroupedName(const ResourceName& service) {
  return absl::StrCat(service.group.str(), "@@", service.service.str());
}

ResourceName NameOf(const Listing& listing) {
  return ResourceName::Parse(listing.service().name()).value_or(ResourceName());
}

Json HostOf(const Selected::Pick& pick, const std::string& grouped_name) {
  const v1::Instance& instance = *pick.instance;
  return {{"instanceId", absl::StrCat(instance.ip(), "#", instance.port(), "#", instance.cluster(),
                                      "#", grouped_name)},
          {"ip", instance.ip()},
          {"port", instance.port()},
          {"weight", pick.weight},
          {"healthy", pick.healthy},
          // What older Go clients read instead.
          {"valid", pick.healthy},
          {"enabled", instance.enabled()},
          {"ephemeral", !registry::IsPersistent(instance.registration())},
          {"clusterName", instance.cluster()},
          {"serviceName", grouped_name},
          {"metadata", ObjectOf(instance.metadata())}};
}

std::string ServiceInfoHead(const std::string& name, const std::string& group,
                            const std::string& clusters, absl::Duration poll_interval,
                            int64_t time_ms) {
  std::string head = Dump({{"name", name},
                           {"groupName", group},
                           {"clusters", clusters},
                           {"cacheMillis", absl::ToInt64Milliseconds(poll_interval)},
                           {"lastRefTime", time_ms},
                           {"checksum", ""},
                           {"allIPs", false},
                           {"valid", true}});
  head.back() = ',';
  return head;
}

std::shared_ptr<const std::string> ServiceInfoTail(const Listing& listing) {
  return listing.Json([&listing] {
    const std::string service = GroupedName(NameOf(listing));
    Json hosts = Json::array();
    for (const Selected::Pick& pick : listing.selected().picks)
      hosts.push_back(HostOf(pick, service));
    return Dump({{"hosts", std::move(hosts)},
                 {"reachProtectionThreshold", listing.selected().is_protected}})
        .substr(1);
  });
}

absl::StatusOr<std::vector<std::string>> PageOf(const std::vector<std::string>& names, int64_t page,
                                                int64_t size) {
  if (size < 1) return Error(reasons::kInvalidField, "Param 'pageSize' must be 1 or more");
  // Dubbo asks for page 0 to learn whether the registry is up.
  page = std::max<int64_t>(page, 1);
  // Spring asks for pages of 2,147,483,647.
  const int64_t count = std::ssize(names);
  const int64_t first = page - 1 > count / size ? count : (page - 1) * size;
  const auto begin = names.begin() + first;
  return std::vector<std::string>(begin, begin + std::min(size, count - first));
}

}  // namespace serin::config::nacos_api
