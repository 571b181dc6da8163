#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cli/framework/invocation.h"
#include "serin/v1/rollouts.pb.h"

// What --wait does for a rollout.
namespace serin::cli {

Parameter WaitForRolloutFlag();

absl::StatusOr<std::vector<v1::RolloutEvent>> FetchEvents(const Portal& portal,
                                                          const std::string& rollout,
                                                          int64_t after = 0);

// Prints the rollout's events after number `after` on standard error as they come, and returns the
// rollout once it has ended. Fails only if it cannot be read, as after minutes of outage.
absl::StatusOr<v1::Rollout> FollowRollout(const Portal& portal, const std::string& name,
                                          int64_t after, Invocation& run);

// For a rollout that has ended: OK if it succeeded, or else why not and what to do next.
absl::Status OutcomeOf(const Portal& portal, const v1::Rollout& rollout);

// Reports what a command has done to `rollout`. With --wait, goes on to follow it from the event
// after number `after`, and fails unless it succeeds; --json then prints it as it ended.
absl::Status ReportAndWait(const Portal& portal, const v1::Rollout& rollout,
                           const std::string& headline, int64_t after, Invocation& run);

// Reports a rollout that has just started, with its warnings. With --wait, follows it from its
// first event, and fails unless it succeeds.
absl::Status ReportStartAndWait(const Portal& portal, const v1::Rollout& rollout, Invocation& run);

}  // namespace serin::cli
