#pragma once

#include <set>
#include <string>

#include "absl/status/statusor.h"

#include "common/model/resource_name.h"
#include "common/net/client/http_call.h"
#include "serin/v1/gates.pb.h"

// Builds the request that probes a stored gate, and turns the answer into a reading.
namespace serin::admin {

// The rollout, clients and pods that a probe asks about.
struct ProbeSubject {
  std::string rollout;
  ResourceName target;
  // The clients' addresses.
  std::set<std::string> on_branch;
  std::set<std::string> off_branch;
  // The `version` labels of the new and old pods, if the rollout has a canary.
  std::string canary;
  std::string stable;
  // How far back a query may look without seeing what came before the step.
  absl::Duration step_age = absl::InfiniteDuration();
};

// Completes `request`, which is addressed to the gate's endpoint.
absl::StatusOr<outbound::Request> ProbeRequestFor(const v1::Gate& gate, const ProbeSubject& subject,
                                                  outbound::Request request);

// Healthy or failed only if the answer says so. Anything else is inconclusive.
v1::Verdict::Reading ReadingFrom(const v1::Gate& gate,
                                 const absl::StatusOr<outbound::Answer>& answer,
                                 absl::Duration step_age = absl::InfiniteDuration());

// Runs a Prometheus gate's query. INVALID_QUERY if it does not give numbers, or names a metric that
// is not there: such a query would hold every rollout, or with `or vector(0)` pass every one.
absl::Status TryQuery(const v1::Gate& gate, const ResourceName& app,
                      const outbound::Request& endpoint);

}  // namespace serin::admin
