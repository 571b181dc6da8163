#include "admin-service/rollout/pipelines/pipeline_store.h"

#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "admin-service/gates/owner.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kPipelineHeader =
    "name, version, description, author, etag, create_time";

v1::Pipeline PipelineIn(const PlanOwner& app, const db::Row& row) {
  v1::Pipeline pipeline;
  pipeline.set_name(ResourceName{.app = app.app, .pipeline = Id(row.Text("name"))}.str());
  pipeline.set_version(row.Int("version"));
  pipeline.set_description(row.Text("description"));
  pipeline.set_author(UserNamed(row.Text("author")));
  *pipeline.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  pipeline.set_etag(row.Text("etag"));
  return pipeline;
}

absl::StatusOr<v1::ListPipelinesResponse> PipelinePage(db::Transaction& tx, const PlanOwner& app,
                                                       const rpc::Message& request,
                                                       absl::string_view sql,
                                                       const std::vector<db::Param>& params) {
  return ListEveryRow(tx, request, sql, params, &v1::ListPipelinesResponse::mutable_pipelines,
                      [&app](const db::Row& row) { return PipelineIn(app, row); });
}

}  // namespace

absl::StatusOr<v1::Pipeline> FindPipeline(db::Transaction& tx, const ResourceName& name,
                                          int64_t version) {
  constexpr absl::string_view kSql = R"sql(
    SELECT * FROM pipeline_versions WHERE coalesce(app_id, 0) = $1 AND name_key = $2
    ORDER BY version = $3 DESC, version DESC LIMIT 1)sql";
  ASSIGN_OR_RETURN(const PlanOwner app, PlanOwner::Of(tx, name));
  ASSIGN_OR_RETURN(const db::Row row,
                   FindRow(tx, name, kSql, {app.id, name.pipeline.key(), version}));
  v1::Pipeline pipeline = PipelineIn(app, row);
  if (version != 0 && version != pipeline.version()) {
    return Error(reasons::kNotFound, Describe(name), " has no version ", version,
                 "; its latest is ", pipeline.version());
  }
  ASSIGN_OR_RETURN(*pipeline.mutable_source(), row.Parse<v1::PipelineText>("source"));
  return pipeline;
}

absl::StatusOr<v1::Pipeline> FindUsablePipeline(db::Transaction& tx, const ResourceName& name,
                                                int64_t version) {
  const bool is_shared = absl::IsNotFound(FindPipeline(tx, name, 0).status()) &&
                         FindPipeline(tx, {.pipeline = name.pipeline}, 0).ok();
  return FindPipeline(tx, is_shared ? ResourceName{.pipeline = name.pipeline} : name, version);
}

absl::StatusOr<v1::ListPipelinesResponse> ListPipelinePage(
    db::Transaction& tx, const ResourceName& app, const v1::ListPipelinesRequest& request) {
  const std::string sql =
      absl::StrCat("SELECT DISTINCT ON (cursor) name_key AS cursor, ", kPipelineHeader,
                   " FROM pipeline_versions WHERE coalesce(app_id, 0) = $3 AND name_key > $1"
                   " ORDER BY cursor, version DESC LIMIT $2");
  ASSIGN_OR_RETURN(const PlanOwner owner, PlanOwner::Of(tx, app));
  return PipelinePage(tx, owner, request, sql, {owner.id});
}

absl::StatusOr<v1::ListPipelinesResponse> ListVersionPage(
    db::Transaction& tx, const ResourceName& name, const v1::ListPipelineVersionsRequest& request) {
  const std::string sql =
      absl::StrCat("SELECT version AS cursor, ", kPipelineHeader,
                   " FROM pipeline_versions WHERE coalesce(app_id, 0) = $3 AND name_key = $4"
                   " AND ($1 = '' OR version < ('0' || $1)::bigint) ORDER BY cursor DESC LIMIT $2");
  RETURN_IF_ERROR(FindPipeline(tx, name, 0).status());
  ASSIGN_OR_RETURN(const PlanOwner app, PlanOwner::Of(tx, name));
  return PipelinePage(tx, app, request, sql, {app.id, name.pipeline.key()});
}

absl::StatusOr<v1::Pipeline> InsertVersion(Write& write, const ResourceName& name, int64_t version,
                                           const v1::PipelineText& source,
                                           const std::string& description) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO pipeline_versions (app_id, name, name_key, version, source, description, author)
    VALUES (nullif($1::bigint, 0), $2, $3, $4, $5, $6, $7))sql";
  ASSIGN_OR_RETURN(const PlanOwner app, PlanOwner::Of(write.tx(), name));
  RETURN_IF_ERROR(write.tx().Execute(
      kSql, {app.id, name.pipeline.str(), name.pipeline.key(), version,
             db::Bytes{source.SerializeAsString()}, description, write.actor().user}));
  return FindPipeline(write.tx(), name, version);
}

absl::Status RemovePipeline(Write& write, const ResourceName& name) {
  constexpr absl::string_view kSql =
      "DELETE FROM pipeline_versions WHERE coalesce(app_id, 0) = $1 AND name_key = $2 RETURNING "
      "true";
  ASSIGN_OR_RETURN(const PlanOwner app, PlanOwner::Of(write.tx(), name));
  return FindRow(write.tx(), name, kSql, {app.id, name.pipeline.key()}).status();
}

absl::Status LockAppNumbering(Write& write, const ResourceName& name) {
  if (name.app.empty())
    return write.tx().ExecuteScript("LOCK TABLE pipeline_versions IN SHARE ROW EXCLUSIVE MODE");
  constexpr absl::string_view kSql = "SELECT true FROM apps WHERE name_key = $1 FOR NO KEY UPDATE";
  return FindRow(write.tx(), {.app = name.app}, kSql, {name.app.key()}).status();
}

}  // namespace serin::admin
