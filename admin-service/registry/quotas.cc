#include "admin-service/registry/quotas.h"

#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "admin-service/fleet/keyless_instances.h"
#include "common/base/macros.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

constexpr size_t kServicesPerApp = 10'000;
constexpr size_t kServicesPerKeylessCaller = 2'000;
constexpr size_t kInstancesPerKeylessCaller = 20'000;

bool IsKeylessCaller(const std::string& registrant) {
  return !registrant.empty() && !absl::StartsWith(registrant, kAppRegistrantPrefix);
}

std::string FromKeylessCaller(absl::string_view what, const std::string& address) {
  return absl::StrCat(what, " registered from ", address, " without an access key");
}

template <typename Counts>
size_t OneMoreThan(const Counts& counts, const typename Counts::key_type& key) {
  const auto found = counts.find(key);
  return found == counts.end() ? 1 : found->second + 1;
}

}  // namespace

std::string RegistrantFor(const Id& app) { return absl::StrCat(kAppRegistrantPrefix, app.key()); }

std::string RegistrantOf(const internal::v1::InstanceOperation::Register& request) {
  if (!request.keyless_caller().empty()) return request.keyless_caller();
  return request.app().empty() ? "" : RegistrantFor(Id(request.app()));
}

absl::StatusOr<Quotas> Quotas::Load(const LockedRegistry& registry,
                                    const std::set<std::string>& registrants,
                                    const std::set<int64_t>& service_ids) {
  constexpr absl::string_view kServices = R"sql(
    SELECT registrant, count(*) FROM services
    WHERE environment_id = $1 AND registrant = ANY($2) GROUP BY 1)sql";
  constexpr absl::string_view kInstances = R"sql(
    SELECT registrant, 0 AS service_id, count(*) FROM instances
    WHERE environment_id = $1 AND registrant = ANY($2) GROUP BY 1
    UNION ALL
    SELECT registrant, service_id, count(*) FROM instances
    WHERE service_id = ANY($4) AND registrant = ANY((SELECT $3::text[])::text[]) GROUP BY 1, 2)sql";
  Quotas quotas;
  if (registrants.empty()) return quotas;
  const std::vector<std::string> all(registrants.begin(), registrants.end());
  ASSIGN_OR_RETURN(const db::Rows services,
                   registry.tx.Query(kServices, {registry.environment_id, all}));
  for (const db::Row& row : services) quotas.services_[row.Text("registrant")] = row.Int("count");

  std::vector<std::string> callers;
  std::vector<std::string> apps;
  for (const std::string& one : all) (IsKeylessCaller(one) ? callers : apps).push_back(one);
  const std::vector<int64_t> ids(service_ids.begin(), service_ids.end());
  ASSIGN_OR_RETURN(const db::Rows instances,
                   registry.tx.Query(kInstances, {registry.environment_id, callers, apps, ids}));
  for (const db::Row& row : instances) {
    quotas.instances_[{row.Text("registrant"), row.Int("service_id")}] = row.Int("count");
  }
  return quotas;
}

absl::Status Quotas::CheckRoomForService(const std::string& registrant) const {
  const size_t count = OneMoreThan(services_, registrant);
  if (!IsKeylessCaller(registrant)) {
    return limits::CheckCount("services of an app in an environment", count, kServicesPerApp);
  }
  return limits::CheckCount(FromKeylessCaller("services", registrant), count,
                            kServicesPerKeylessCaller);
}

absl::Status Quotas::CheckRoomForInstance(const std::string& registrant, int64_t service_id) const {
  if (!IsKeylessCaller(registrant)) {
    return limits::CheckCount("instances of a service",
                              OneMoreThan(instances_, {registrant, service_id}),
                              limits::kInstancesPerService);
  }
  return limits::CheckCount(FromKeylessCaller("instances", registrant),
                            OneMoreThan(instances_, {registrant, 0}), kInstancesPerKeylessCaller);
}

void Quotas::AddInstance(const std::string& registrant, int64_t service_id) {
  ++instances_[{registrant, IsKeylessCaller(registrant) ? 0 : service_id}];
}

}  // namespace serin::admin
