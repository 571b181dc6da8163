#include "admin-service/workloads/plan/preview.h"

#include <vector>

#include "admin-service/workloads/kubernetes/yaml.h"
#include "admin-service/workloads/plan/planner.h"
#include "admin-service/workloads/spec/objects.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {

absl::StatusOr<std::string> Preview(DesiredState desired) {
  WorkloadSpec& spec = desired.spec;
  if (desired.state() == v1::Workload::STATE_DELETING) return "";
  if (desired.state() == v1::Workload::STATE_RATIFYING) *spec.mutable_stable() = desired.canary();
  if (desired.state() != v1::Workload::STATE_CANARY) {
    spec.clear_canary();
    spec.set_state(v1::Workload::STATE_STABLE);
  }
  const Split split = WantedSplit(desired);

  std::vector<Json> objects;
  Json rule;
  for (const Version* version : desired.versions()) {
    const int weight = version == &desired.stable() ? 100 : split.weight;
    objects.push_back(DeploymentFor(desired, *version, CanarySize(spec.replicas(), weight), {}));
    ASSIGN_OR_RETURN(rule, WithSubset(desired, version->iteration(), rule));
  }
  ASSIGN_OR_RETURN(const Json service, ServiceFor(desired, {}));
  objects.push_back(service);
  objects.push_back(rule);
  for (const Route& route : desired.routes()) {
    ASSIGN_OR_RETURN(objects.emplace_back(),
                     WithEntry(desired, route, split, ServicePortOf(desired, service), {}));
  }
  return kube::WriteObjects(objects);
}

}  // namespace serin::admin::workloads
