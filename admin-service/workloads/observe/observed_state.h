#pragma once

#include <vector>

#include "admin-service/workloads/observe/observed_objects.h"
#include "admin-service/workloads/routers/virtual_service.h"

namespace serin::admin::workloads {

// A workload's observed objects compared with its spec. Both arguments must outlive it.
class ObservedState {
 public:
  ObservedState(const DesiredState& desired, const ObservedObjects& objects);

  const DesiredState& desired() const { return desired_; }
  const ObservedObjects& objects() const { return objects_; }
  // One for each of the spec's routes, in their order.
  const std::vector<Traffic>& traffic() const { return traffic_; }

  // Null unless the Deployment exists and is the workload's own.
  const Json& DeploymentOf(const Version& version) const;
  // Whether a Deployment that is not the workload's has the version's name.
  bool IsNameTaken(const Version& version) const;
  // Whether the version has a subset and a ready pod.
  bool CanServe(const Version& version) const;
  // Whether one of the workload's own entries names the version's subset.
  bool IsRouted(const Version& version) const;
  // Whether every route has an entry, which names only present versions' subsets.
  bool IsPinned() const;
  // Whether the cluster would need no write to have this split on every route.
  bool HasSplit(const Split& split) const;
  absl::StatusOr<Json> VirtualServiceFor(const Route& route, const Split& split) const;

  // Null if no HorizontalPodAutoscaler scales the version.
  const Json* AutoscalerOf(const Version& version) const;
  // An autoscaler that is meant for this workload, but targets another iteration than `version`.
  const Json* StrayAutoscaler(const Version& version) const;

 private:
  const DesiredState& desired_;
  const ObservedObjects& objects_;
  std::vector<Traffic> traffic_;
};

}  // namespace serin::admin::workloads
