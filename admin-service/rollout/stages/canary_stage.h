#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/rollout/pipelines/field_reader.h"
#include "admin-service/rollout/pipelines/stage.h"
#include "admin-service/workloads/changes.h"

namespace serin::admin {

// The base of the stages that ask for one change to a workload's canary, and wait until it has
// settled.
class CanaryStage : public Stage {
 public:
  absl::Status CheckStart(Read& read, const PipelineRun& run) const override;
  absl::StatusOr<std::string> DescribeBasis(Read& read, const PipelineRun& run) const final;
  std::vector<Need> Needs(const PipelineRun& run) const final;
  absl::Duration default_timeout() const override;

  absl::StatusOr<Progress> Tick(StageContext& context) const final;
  bool can_undo() const final { return true; }
  absl::StatusOr<Progress> Undo(StageContext& context) const final;

 protected:
  using Record = workloads::WorkloadRecord;
  using Memory = internal::v1::CanaryStageMemory;

  // Reads the field `workload`.
  explicit CanaryStage(FieldReader& fields);

  virtual absl::StatusOr<ResourceName> WorkloadIn(db::Transaction& tx,
                                                  const PipelineRun& run) const;
  // Writes the change to the locked workload's spec.
  virtual absl::StatusOr<workloads::Warnings> Begin(StageContext& context,
                                                    Record& record) const = 0;
  // Whether the spec still asks for the stage's change. False once the canary has been retracted.
  virtual bool IsStillWanted(const workloads::DesiredState& desired, const Memory& memory) const;
  // The stage's message once the workload has settled.
  virtual std::string Outcome(const workloads::DesiredState& desired) const;
  // Writes the reverse change to the locked workload's spec. By default that retracts the canary,
  // if it is still there. False if there is nothing to wait for.
  virtual absl::StatusOr<bool> BeginUndo(StageContext& context, const Memory& memory,
                                         Record& record) const;

 private:
  Id workload_;
};

}  // namespace serin::admin
