#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/db/transaction.h"
#include "common/model/resource_name.h"

// The one check of approvals and freezes. Code that changes what clients get or run declares an
// Effect on its Write, and Write::Finish fails unless every effect is cleared. It also fails if the
// write changes what replicas serve and has declared neither an Effect nor an Exemption for that.
namespace serin::admin {

// A change to what clients get or run.
struct Effect {
  enum class Kind : uint8_t {
    kRelease,
    kWidening,
    kRollout,
    kDeployment,
    kRemoval,
    // A change to which clients are admitted, or get secrets.
    kAccess,
    kRegistry,
  };

  Kind kind;
  // A namespace, a branch, a workload, or an app's environment. For a service that belongs to no
  // app, the environment.
  ResourceName target;
  // For people: "publish", "give the canary 50% of the traffic".
  std::string summary;
  // The branch whose values reach more clients through this effect, if any.
  ResourceName branch;
  // Whatever else determines the outcome, such as a rollout's pipeline.
  std::string detail;
  // Goes into a refusal: what could be done instead without waiting.
  std::string advice;
  // The subjects of Write::Announce that this effect covers. A `target` that is a namespace or
  // branch is covered without being listed.
  std::vector<ResourceName> subjects;
};

// Why a write may go ahead where approvals or a freeze apply. `change_request` and `reason` go into
// its audit rows.
struct Clearance {
  enum class Kind : uint8_t {
    kNone,
    // Needs no approval, but stops for a freeze.
    kApproved,
    // The rest of a change that was cleared when it began.
    kUnderWay,
    kEmergency,
  };

  bool skips_strategy() const { return kind == Kind::kEmergency || previews_emergency; }

  Kind kind = Kind::kNone;
  std::string change_request;
  std::string reason;
  // Whether it only shows what an emergency would do.
  bool previews_emergency = false;
};

// APPROVAL_REQUIRED or FROZEN unless `clearance` is enough for all the effects.
absl::Status CheckClearance(db::Transaction& tx, const std::vector<Effect>& effects,
                            Clearance::Kind clearance);

// Whether a change that was made in `env` at `time` can still be undone without waiting.
absl::StatusOr<bool> IsInUndoWindow(db::Transaction& tx, const Id& env, absl::Time time);

// The most approvals that any environment of `targets` requires.
absl::StatusOr<int> RequiredApprovals(db::Transaction& tx,
                                      const std::vector<ResourceName>& targets);
// FROZEN if any environment of `targets` is frozen at `time`.
absl::Status CheckNotFrozen(db::Transaction& tx, const std::vector<ResourceName>& targets,
                            absl::Time time);

}  // namespace serin::admin
