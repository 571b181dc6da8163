#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/gates/members.h"
#include "admin-service/rollout/pipelines/stage.h"
#include "admin-service/verdict/judge.h"

// Puts the judge to work on a real fleet: observes the clients, feeds it their traffic, and writes
// the rules for whom it picks.
namespace serin::admin {

struct ClientLook {
  // With all but `elapsed` and `pods`.
  verdict::Situation situation;
  Addresses addresses;
  // Whether the clients' past has yet to arrive.
  bool awaits_past = false;
  absl::Duration poll_after;
};

// Rejections and departures count from `since`. Looks are `interval` apart, or further in a fleet
// that is slow to observe.
absl::StatusOr<ClientLook> LookAtBranch(StageContext& context, const Namespace& branch,
                                        const verdict::Criteria& criteria, absl::Time since,
                                        absl::Duration interval);
// The same once the rollout has promoted its branch into `parent`, and no gate asks. Harm to all
// clients alike is then not put down to the change.
absl::StatusOr<ClientLook> LookAfterPromotion(StageContext& context, const Namespace& parent,
                                              const verdict::Criteria& criteria,
                                              absl::Duration interval);

// Of the `live` clients, those that are to have the change, and how many processes they are.
struct Reach {
  int picked = 0;
  int processes = 0;
  int live = 0;
};

// Gives the change to the clients that `more` names, and to its percentage of the live ones.
absl::StatusOr<Reach> Widen(StageContext& context, const v1::Rule& more);

}  // namespace serin::admin
