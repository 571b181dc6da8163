#pragma once

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/rollout/pipelines/stage.h"
#include "serin/v1/branches.pb.h"

// Helpers for the kinds of stage that work on a rollout's branch.
namespace serin::admin {

// For CheckStart: the target, or INVALID_FIELD if it is not a branch.
absl::StatusOr<Namespace> BranchToStartOn(Read& read, const PipelineRun& run);

// The rollout's branch, which may have been promoted. NOT_FOUND if it has been deleted, even if
// another has got its name.
absl::StatusOr<Namespace> FindRunBranch(StageContext& context);
// Locks the rollout's branch for a change. Fails if it has been deleted or promoted.
absl::StatusOr<Namespace> LockRunBranch(StageContext& context);

v1::Rule RuleForEveryone();
// Makes `rules` also pick the clients that `more` picks.
void AddToRules(const v1::Rule& more, google::protobuf::RepeatedPtrField<v1::Rule>& rules);
// Puts the clients that `more` picks on the locked branch, and takes none off it.
absl::Status WidenRules(Write& write, const Namespace& branch, const v1::Rule& more);

// An undo that clears the rules, whoever set them.
absl::StatusOr<Progress> TakeClientsOff(StageContext& context);

}  // namespace serin::admin
