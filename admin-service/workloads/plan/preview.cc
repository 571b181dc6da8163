#include "admin-service/workloads/plan/preview.h"

#include <vector>

#include "admin-service/workloads/kubernetes/yaml.h"
#include "admin-service/workloads/plan/planner.h"
#include "admin-service/workloads/spec/objects.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {

absl::StatusOr<std::string> Preview(Blueprint blueprint) {
  Intent& intent = blueprint.intent;
  if (blueprint.state() == v1::Workload::STATE_DELETING) return "";
  if (blueprint.state() == v1::Workload::STATE_RATIFYING)
    *intent.mutable_stable() = blueprint.canary();
  if (blueprint.state() != v1::Workload::STATE_CANARY) {
    intent.clear_canary();
    intent.set_state(v1::Workload::STATE_STABLE);
  }
  const Split split = WantedSplit(blueprint);

  std::vector<Json> objects;
  Json rule;
  for (const Version* version : blueprint.versions()) {
    const int weight = version == &blueprint.stable() ? 100 : split.weight;
    objects.push_back(
        DeploymentFor(blueprint, *version, CanarySize(intent.replicas(), weight), {}));
    ASSIGN_OR_RETURN(rule, WithSubset(blueprint, version->iteration(), rule));
  }
  ASSIGN_OR_RETURN(const Json service, ServiceFor(blueprint, {}));
  objects.push_back(service);
  objects.push_back(rule);
  for (const Route& route : blueprint.routes()) {
    ASSIGN_OR_RETURN(objects.emplace_back(),
                     WithEntry(blueprint, route, split, ServicePortOf(blueprint, service), {}));
  }
  return kube::WriteObjects(objects);
}

}  // namespace serin::admin::workloads
