#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/workloads/spec/desired_state.h"

namespace serin::admin::workloads {

// The objects in the cluster that affect one workload, as last read. A missing object is null.
struct ObservedObjects {
  // The Deployment with that iteration's name, whoever owns it.
  const Json& DeploymentAt(int64_t iteration) const;
  const Json& VirtualServiceOf(const Route& route) const;
  // The pods that are running or may yet run, terminating ones included.
  std::vector<const Json*> PodsOf(int64_t iteration) const;

  std::map<int64_t, Json> deployments;
  // The names of the workload's own Deployments that are of no present version.
  std::vector<std::string> strays;
  Json service;
  Json destination_rule;
  // By name, for former routes too.
  std::map<std::string, Json> virtual_services;
  Json::array_t autoscalers;
  // The pods of the present versions' Deployments.
  Json::array_t pods;
  // The names of other pods that have a present version's labels, and so are in its subset.
  std::vector<std::string> foreign_pods;
};

// Listing pods is costly, and is not needed to check a stable workload for drift.
absl::StatusOr<ObservedObjects> ObserveObjects(kube::Api& api, const DesiredState& desired,
                                               bool with_pods);

}  // namespace serin::admin::workloads
