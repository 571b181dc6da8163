#include <optional>
#include <string>

#include "admin-service/rollout/stages/canary_stage.h"
#include "admin-service/rollout/stages/kinds.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// Starts a canary, with the rollout's branch if it has one. Its undo retracts it.
class DeployCanaryStage final : public CanaryStage {
 public:
  explicit DeployCanaryStage(FieldReader& fields)
      : CanaryStage(fields), with_branch_(fields.Flag("withBranch", true)) {
    v1::PodChange& pods = *request_.mutable_pods();
    pods.set_manifest(fields.LongText("manifest"));
    for (const std::string& image : fields.Texts("image")) pods.add_images(image);
    if (fields.Has("weight")) request_.set_weight(fields.Count("weight", 0));
    request_.set_header(fields.Text("header"));
    const auto file = workloads::FileIn(pods);
    file_ = file.value_or(std::nullopt);
    fields.Check(file.status());
    fields.Check(workloads::CheckWeight(request_.weight()));
    fields.Check(workloads::ParseHeaderMatch(request_.header()).status());
  }

  absl::Status CheckStart(Read& read, const PipelineRun& run) const override {
    ASSIGN_OR_RETURN(const ResourceName name, WorkloadIn(read.tx(), run));
    absl::StatusOr<Record> record = workloads::FindWorkload(read.tx(), name);
    RETURN_IF_ERROR(workloads::AsRefusalOfCanary(record.status()));
    RETURN_IF_ERROR(
        workloads::ApplyCanaryRequest(request_, file_, record->status, record->desired).status());
    return workloads::CheckNotSteered(read, record->desired);
  }

 private:
  absl::StatusOr<ResourceName> WorkloadIn(db::Transaction& tx,
                                          const PipelineRun& run) const override {
    ASSIGN_OR_RETURN(const ResourceName name, CanaryStage::WorkloadIn(tx, run));
    return workloads::NameFor(tx, name, file_);
  }

  absl::StatusOr<workloads::Warnings> Begin(StageContext& context, Record& record) const override {
    v1::StartCanaryRequest request = request_;
    const ResourceName& target = context.run().target;
    if (with_branch_ && !target.branch.empty()) request.set_branch(target.str());
    return workloads::BeginCanary(context.write(), request, file_, record);
  }

  bool with_branch_;
  v1::StartCanaryRequest request_;
  std::optional<workloads::ManifestFile> file_;
};

}  // namespace

StageKind DeployCanaryKind() {
  return {"deployCanary", {}, [](FieldReader& fields) {
            return std::make_unique<DeployCanaryStage>(fields);
          }};
}

}  // namespace serin::admin
