#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/workloads/spec/desired_state.h"

// Builds a workload's Deployments, Service and DestinationRule from its spec. Each function that
// takes the `live` object, or null, returns it with only Serin's own fields changed.
namespace serin::admin::workloads {

// A label on every object that a workload owns. Its value is the workload's id.
inline constexpr const char* kWorkloadLabel = "serin/workload";

// Whether Serin made the object, for any workload.
bool IsManagedBySerin(const Json& object);
Json NewSerinObject(kube::Kind kind, const std::string& name, const DesiredState& desired);
// Whether this workload made or adopted the object.
bool IsOwn(const Json& object, const DesiredState& desired);
// Whether a different workload made or adopted the object.
bool IsOwnedByAnother(const Json& object, const DesiredState& desired);

// Whether `version` is what was last written to the Deployment.
bool IsWrittenFrom(const Json& deployment, const Version& version);
Json DeploymentFor(const DesiredState& desired, const Version& version, int64_t replicas,
                   const Json& live);

// A Service that is somebody else's is used as it is, or CLUSTER_REFUSED if it cannot be.
absl::StatusOr<Json> ServiceFor(const DesiredState& desired, const Json& live);
// The port of `service` that leads to the workload's, or 0.
int64_t ServicePortOf(const DesiredState& desired, const Json& service);

bool HasSubset(const Json& rule, int64_t iteration);
// A new subset copies the policy of the workload's other subset.
absl::StatusOr<Json> WithSubset(const DesiredState& desired, int64_t iteration, const Json& live);
Json WithoutSubset(int64_t iteration, Json live);

}  // namespace serin::admin::workloads
