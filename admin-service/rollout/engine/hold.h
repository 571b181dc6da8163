#pragma once

#include "absl/status/status.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/rollout/pipelines/stage.h"

// A rollout's hold on its branch, which keeps other writers out. Config replicas are told of it,
// since it narrows whom the branch's rules pick.
namespace serin::admin {

// `branch` is locked.
absl::Status BeginHold(Write& write, const Namespace& branch, const PipelineRun& run);
// Does nothing if the rollout holds no branch.
absl::Status EndHold(db::Transaction& tx, const PipelineRun& run, Actor starter);

}  // namespace serin::admin
