#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/pipelines.pb.h"

namespace serin::admin {

// `version` 0 is the latest.
absl::StatusOr<v1::Pipeline> FindPipeline(db::Transaction& tx, const ResourceName& name,
                                          int64_t version);
// The app's own pipeline or, if it has none of that id, the shared one.
absl::StatusOr<v1::Pipeline> FindUsablePipeline(db::Transaction& tx, const ResourceName& name,
                                                int64_t version);
absl::StatusOr<v1::ListPipelinesResponse> ListPipelinePage(db::Transaction& tx,
                                                           const ResourceName& app,
                                                           const v1::ListPipelinesRequest& request);
absl::StatusOr<v1::ListPipelinesResponse> ListVersionPage(
    db::Transaction& tx, const ResourceName& name, const v1::ListPipelineVersionsRequest& request);

// Call LockAppNumbering before either of these.
absl::StatusOr<v1::Pipeline> InsertVersion(Write& write, const ResourceName& name, int64_t version,
                                           const v1::PipelineText& source,
                                           const std::string& description);
absl::Status RemovePipeline(Write& write, const ResourceName& name);

// Locks the app's row until the commit, so that no two of its pipeline versions or rollouts get the
// same number. Without an app, locks the shared pipelines.
absl::Status LockAppNumbering(Write& write, const ResourceName& name);

}  // namespace serin::admin
