// Reads a running Nacos's services by the routes of its console, which also list the instances that
// are offline.

#include "client/migrate/nacos/registry.h"

#include <algorithm>
#include <set>

#include "common/apollo/json.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/nacos/wildcard.h"
#include "common/model/registry/instance.h"
#include "common/model/registry/names.h"
#include "common/model/registry/service.h"

namespace serin::cli {
namespace {

using apollo::ObjectReader;

registry::Metadata MetadataIn(const nlohmann::json& object) {
  registry::Metadata metadata;
  if (!object.is_object()) return metadata;
  ObjectReader reader(object);
  for (const auto& entry : object.items()) metadata[entry.key()] = reader.Text(entry.key().c_str());
  return metadata;
}

double NumberIn(const nlohmann::json& value, double otherwise) {
  return value.is_number() ? value.get<double>() : otherwise;
}

class CatalogReader {
 public:
  CatalogReader(NacosServer& nacos, const ResourceName& tenant, const OperatorsValues& operators,
                const Warn& warn)
      : nacos_(nacos), tenant_(tenant), operators_(operators), warn_(warn) {}

  absl::StatusOr<std::vector<v1::ImportedService>> ReadAll() {
    ASSIGN_OR_RETURN(const nlohmann::json page,
                     Get("services", {{"hasIpCount", "false"}, {"withInstances", "false"}},
                         "serviceList", /*may_have_gone=*/false));
    std::vector<v1::ImportedService> services;
    for (const nlohmann::json& listed : page.at("serviceList")) {
      ObjectReader fields(listed);
      const std::string group = fields.Text("groupName");
      const std::string service = fields.Text("name");
      const std::string grouped = absl::StrCat(group, "@@", service);
      const auto name = registry::ServiceName(tenant_.env, tenant_.tenant.str(), group, service);
      if (!name.ok()) {
        LeaveOut(Quote(grouped), name.status());
        continue;
      }
      ASSIGN_OR_RETURN(v1::ImportedService read, ReadService(*name, grouped));
      read.mutable_service()->set_name(name->str());
      services.push_back(std::move(read));
    }
    WarnOf(unhealthy_,
           "are unhealthy, and stay so until they are marked healthy: Serin does not "
           "probe persistent instances");
    WarnOf(drained_,
           "are offline or have the weight 0. That comes as an operator's overlay, which "
           "stays until it is cleared here");
    WarnOf(weighted_,
           "have weights that do not come, since Nacos does not say whether an operator "
           "or the instance set them; --instance-weights brings them");
    return services;
  }

 private:
  // An object that has the list `list`, or null if what it is about has gone meanwhile. Nacos's
  // pages have no fixed order, so all is asked for at once.
  absl::StatusOr<nlohmann::json> Get(const std::string& route, NacosServer::Parameters parameters,
                                     const char* list, bool may_have_gone = true) {
    const std::string path = "/v1/ns/catalog/" + route;
    parameters.insert(
        parameters.end(),
        {{"namespaceId", tenant_.tenant.str()}, {"pageNo", "1"}, {"pageSize", "1000000"}});
    ASSIGN_OR_RETURN(const outbound::Answer answer, nacos_.Get(path, std::move(parameters)));
    if (answer.status == 404 && may_have_gone) return nlohmann::json();
    absl::StatusOr<nlohmann::json> body = apollo::ParseJson(answer.body);
    if (answer.ok() && body.ok() && ObjectReader(*body).Get(list).is_array()) return body;
    return nacos_.Unexpected(path, answer);
  }

  absl::StatusOr<v1::ImportedService> ReadService(const ResourceName& name,
                                                  const std::string& grouped) {
    v1::ImportedService read;
    ASSIGN_OR_RETURN(const nlohmann::json detail,
                     Get("service", {{"serviceName", grouped}}, "clusters"));
    if (detail.is_null()) return read;
    const ObjectReader fields(ObjectReader(detail).Get("service"));
    v1::Service settings;
    *settings.mutable_metadata() = MetadataIn(fields.Get("metadata"));
    settings.set_protect_threshold(NumberIn(fields.Get("protectThreshold"), 0));
    settings.set_selector(ObjectReader(fields.Get("selector")).Text("expression"));
    if (const absl::Status valid = registry::CheckService(settings); !valid.ok()) {
      LeaveOut("the settings of " + name.target(), valid);
    } else {
      *read.mutable_service() = std::move(settings);
    }
    for (const nlohmann::json& cluster : detail.at("clusters")) {
      ASSIGN_OR_RETURN(
          const nlohmann::json page,
          Get("instances",
              {{"serviceName", grouped}, {"clusterName", ObjectReader(cluster).Text("name")}},
              "list"));
      for (const nlohmann::json& listed : ObjectReader(page).Get("list")) {
        if (const absl::Status added = AddInstance(name, listed, read); !added.ok())
          LeaveOut("an instance of " + name.target(), added);
      }
    }
    std::ranges::sort(*read.mutable_instances(), {}, &v1::Instance::name);
    return read;
  }

  absl::Status AddInstance(const ResourceName& service, const nlohmann::json& listed,
                           v1::ImportedService& read) {
    ObjectReader fields(listed);
    ASSIGN_OR_RETURN(const auto address,
                     registry::InstanceAddress::From(fields.Text("ip"), fields.Number("port"),
                                                     fields.Text("clusterName")));
    const std::string title = absl::StrCat(service.service.str(), " ", address.id().str());
    const bool is_persistent = !fields.Flag("ephemeral", true);
    v1::Instance::Overlay overlay;
    v1::Instance::Registration registration;
    registration.set_lifetime(v1::Instance::LIFETIME_PERSISTENT);
    if (!fields.Flag("enabled", true)) overlay.set_enabled(false);
    const double weight = NumberIn(fields.Get("weight"), 1);
    if (weight == 0 || (weight != 1 && operators_.weights)) {
      overlay.set_weight(weight);
    } else if (weight != 1) {
      registration.set_weight(weight);
      if (!is_persistent) weighted_.push_back(title);
    }
    for (const auto& [key, value] : MetadataIn(fields.Get("metadata"))) {
      const auto matches = [&key](const auto& one) { return nacos::MatchesWildcard(one, key); };
      const bool is_operators = std::ranges::any_of(operators_.metadata_keys, matches);
      (*(is_operators ? overlay.mutable_metadata() : registration.mutable_metadata()))[key] = value;
    }
    RETURN_IF_ERROR(fields.status());
    RETURN_IF_ERROR(registry::CheckOverlay(overlay));
    if (is_persistent) RETURN_IF_ERROR(registry::CheckRegistration(registration));
    if (!is_persistent && overlay.ByteSizeLong() == 0) return absl::OkStatus();

    v1::Instance& instance = *read.add_instances();
    instance.set_name(address.In(service).str());
    if (overlay.has_enabled() || weight == 0) drained_.push_back(title);
    if (overlay.ByteSizeLong() > 0) *instance.mutable_overlay() = std::move(overlay);
    if (!is_persistent) return absl::OkStatus();
    *instance.mutable_registration() = std::move(registration);
    instance.set_healthy(fields.Flag("healthy", true));
    if (!instance.healthy()) unhealthy_.push_back(title);
    return absl::OkStatus();
  }

  void LeaveOut(const std::string& what, const absl::Status& why) const {
    warn_(absl::StrCat(what, " cannot come: ", why.message()));
  }

  void WarnOf(const std::vector<std::string>& instances, absl::string_view what) const {
    if (instances.empty()) return;
    warn_(absl::StrCat("in the tenant ", tenant_.tenant.str(), ", the instances ",
                       QuoteSome(instances), " ", what));
  }

  NacosServer& nacos_;
  const ResourceName& tenant_;
  const OperatorsValues& operators_;
  const Warn& warn_;
  std::vector<std::string> unhealthy_;
  std::vector<std::string> drained_;
  std::vector<std::string> weighted_;
};

}  // namespace

absl::StatusOr<std::vector<v1::ImportedService>> ReadNacosServices(NacosServer& nacos,
                                                                   const ResourceName& tenant,
                                                                   const OperatorsValues& operators,
                                                                   const Warn& warn) {
  return CatalogReader(nacos, tenant, operators, warn).ReadAll();
}

absl::Status AddServicesOfSerin(const Portal& portal, const ResourceName& tenant,
                                std::vector<v1::ImportedService>& services) {
  std::set<std::string> theirs;
  for (const v1::ImportedService& service : services) theirs.insert(service.service().name());
  v1::ListServicesRequest request;
  request.set_parent(ResourceName{.env = tenant.env}.str());
  request.set_tenant(tenant.tenant.str());
  ASSIGN_OR_RETURN(const auto ours, portal.List(request, &v1::ListServicesResponse::services));
  for (const v1::Service& service : ours) {
    ASSIGN_OR_RETURN(ResourceName name, ResourceName::Parse(service.name()));
    name.env = tenant.env;
    // The filter also lists a tenant that differs in letter case.
    if (name.tenant.str() == tenant.tenant.str() && !theirs.contains(name.str()))
      services.emplace_back().mutable_service()->set_name(name.str());
  }
  return absl::OkStatus();
}

}  // namespace serin::cli
