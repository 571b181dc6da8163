#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/workloads/spec/desired_state.h"

// A workload's Deployments, Service and DestinationRule. Each function that takes the `live`
// object, or null, returns it with only Serin's own fields changed.
namespace serin::admin::workloads {

// Has the workload's id as its value, on all that is the workload's own.
inline constexpr const char* kWorkloadLabel = "serin/workload";

// Whether Serin made it, for whichever workload.
bool IsSerins(const Json& object);
Json NewSerinObject(kube::Kind kind, const std::string& name, const Blueprint& blueprint);
// Whether this workload made or adopted it.
bool IsOwn(const Json& object, const Blueprint& blueprint);
// Whether another workload did.
bool IsAnothers(const Json& object, const Blueprint& blueprint);

// Whether `version` is what was last written to the Deployment.
bool IsWrittenFrom(const Json& deployment, const Version& version);
Json DeploymentFor(const Blueprint& blueprint, const Version& version, int64_t replicas,
                   const Json& live);

// A Service that is somebody else's is used as it is, or CLUSTER_REFUSED if it cannot be.
absl::StatusOr<Json> ServiceFor(const Blueprint& blueprint, const Json& live);
// The port of `service` that leads to the workload's, or 0.
int64_t ServicePortOf(const Blueprint& blueprint, const Json& service);

bool HasSubset(const Json& rule, int64_t iteration);
// A new subset takes the policy of the workload's other one.
absl::StatusOr<Json> WithSubset(const Blueprint& blueprint, int64_t iteration, const Json& live);
Json WithoutSubset(int64_t iteration, Json live);

}  // namespace serin::admin::workloads
