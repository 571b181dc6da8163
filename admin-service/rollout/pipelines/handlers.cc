#include "admin-service/rollout/pipelines/handlers.h"

#include "google/protobuf/empty.pb.h"

#include "admin-service/config/strategies/strategy_store.h"
#include "admin-service/core/conventions.h"
#include "admin-service/gates/owner.h"
#include "admin-service/rollout/pipelines/pipeline_store.h"
#include "admin-service/rollout/pipelines/plan.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::Pipeline> SavePipeline(Write& write, const v1::SavePipelineRequest& request,
                                          const StageRegistry& registry) {
  ASSIGN_OR_RETURN(ResourceName name, ResourceName::Parse(request.name(), {NameKind::kPipeline}));
  v1::PipelineText source = request.source();
  if (source.format() == v1::FORMAT_UNSPECIFIED) source.set_format(v1::FORMAT_YAML);
  ASSIGN_OR_RETURN(const Plan plan, ReadPlan(source, registry, std::nullopt));
  RETURN_IF_ERROR(LockAppNumbering(write, name));
  RETURN_IF_ERROR(CheckReferences(write, plan, {.app = name.app}));

  absl::StatusOr<v1::Pipeline> latest = FindPipeline(write.tx(), name, 0);
  if (absl::IsNotFound(latest.status())) latest = v1::Pipeline();
  RETURN_IF_ERROR(latest.status());
  RETURN_IF_ERROR(CheckEtag(request.etag(), latest->etag(), Describe(name)));
  if (latest->version() > 0) {
    if (latest->source().SerializeAsString() == source.SerializeAsString()) return latest;
    // It keeps the spelling that it was created with.
    ASSIGN_OR_RETURN(name, ResourceName::Parse(latest->name()));
  }
  return InsertVersion(write, name, latest->version() + 1, source, plan.description);
}

absl::StatusOr<v1::Pipeline> GetPipeline(Read& read, const v1::GetPipelineRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kPipeline}));
  return FindPipeline(read.tx(), name, request.version());
}

absl::StatusOr<v1::ListPipelinesResponse> ListPipelines(Read& read,
                                                        const v1::ListPipelinesRequest& request) {
  ASSIGN_OR_RETURN(const auto app, PlanOwner::ParseParent(request.parent()));
  return ListPipelinePage(read.tx(), app, request);
}

absl::StatusOr<v1::ListPipelinesResponse> ListPipelineVersions(
    Read& read, const v1::ListPipelineVersionsRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kPipeline}));
  return ListVersionPage(read.tx(), name, request);
}

absl::StatusOr<google::protobuf::Empty> DeletePipeline(Write& write,
                                                       const v1::DeletePipelineRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kPipeline}));
  RETURN_IF_ERROR(LockAppNumbering(write, name));
  RETURN_IF_ERROR(CheckNoStrategyUses(write.tx(), name));
  RETURN_IF_ERROR(RemovePipeline(write, name));
  return google::protobuf::Empty();
}

}  // namespace

void AddPipelineHandlers(Router& router, const StageRegistry& registry) {
  router.AddAll(GetPipeline, ListPipelines, ListPipelineVersions, DeletePipeline);
  router.Add(SavePipeline, registry);
}

}  // namespace serin::admin
