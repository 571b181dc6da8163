#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/db/transaction.h"
#include "common/model/resource_name.h"

// The one rule for approvals and freezes. Code that changes what clients get or run declares an
// Effect on its Write, and a Write with effects does not finish unless they are cleared. Nor does
// one that changes what replicas serve and has declared neither an Effect nor an Exemption for it.
namespace serin::admin {

struct Effect {
  enum class Kind : uint8_t {
    kRelease,
    kWidening,
    kRollout,
    kDeployment,
    kRemoval,
    // To who is admitted, or gets secrets.
    kAccess,
    kRegistry,
  };

  Kind kind;
  // A namespace, a branch, a workload, or an app's environment. For a service that belongs to no
  // app, the environment.
  ResourceName target;
  // For people: "publish", "give the canary 50% of the traffic".
  std::string summary;
  // The branch whose values reach more clients by it, if any.
  ResourceName branch;
  // All else that decides what it does, such as a rollout's pipeline.
  std::string detail;
  // Goes into a refusal: what could be done instead without waiting.
  std::string advice;
  // What else it accounts for in Write::Announce, besides a `target` that is a namespace or branch.
  std::vector<ResourceName> subjects;
};

// What lets a write past.
struct Clearance {
  enum class Kind : uint8_t {
    kNone,
    // Needs no approval, but stops for a freeze.
    kApproved,
    // The rest of a change that was cleared when it began.
    kUnderWay,
    kEmergency,
  };

  Kind kind = Kind::kNone;
  std::string change_request;
  std::string reason;
};

// APPROVAL_REQUIRED or FROZEN.
absl::Status CheckClearance(db::Transaction& tx, const std::vector<Effect>& effects,
                            Clearance::Kind clearance);

// Whether a change that was made in `env` at `time` can still be undone without waiting.
absl::StatusOr<bool> IsInUndoWindow(db::Transaction& tx, const Id& env, absl::Time time);

// Each is about the environments of `targets`.
absl::StatusOr<int> RequiredApprovals(db::Transaction& tx,
                                      const std::vector<ResourceName>& targets);
absl::Status CheckNotFrozen(db::Transaction& tx, const std::vector<ResourceName>& targets,
                            absl::Time time);

}  // namespace serin::admin
