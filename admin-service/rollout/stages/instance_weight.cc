#include <string>

#include "absl/strings/str_split.h"

#include "admin-service/registry/instance_store.h"
#include "admin-service/registry/service_access.h"
#include "admin-service/rollout/stages/kinds.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/registry/instance.h"
#include "common/model/registry/names.h"
#include "common/model/registry/service.h"

namespace serin::admin {
namespace {

// Gives the instances that have a label a share of a service's traffic, by setting its split. So
// it covers instances that come later, and leaves operators' weights as they are.
class InstanceWeightStage final : public Stage {
 public:
  explicit InstanceWeightStage(FieldReader& fields) {
    for (const char* name : {"service", "label", "percent"}) fields.Require(name);
    const auto service = registry::ServiceName(Id(), fields.Text("tenant"), fields.Text("group"),
                                               fields.Text("service", "unknown"));
    service_ = service.value_or(ResourceName());
    const std::vector<std::string> label =
        absl::StrSplit(fields.Text("label", "unknown="), absl::MaxSplits('=', 1));
    if (label.size() == 2) {
      split_.set_key(std::string(absl::StripAsciiWhitespace(label[0])));
      split_.set_value(std::string(absl::StripAsciiWhitespace(label[1])));
    }
    split_.set_percent(fields.Number("percent", 0, 0, 100));
    fields.Check(service.status());
    fields.Check(registry::CheckSplit(split_));
  }

  absl::Status CheckStart(Read& read, const PipelineRun& run) const override {
    return FindFreeService(read, run).status();
  }

  absl::Duration default_timeout() const override { return absl::Minutes(10); }

  absl::StatusOr<Progress> Tick(StageContext& context) const override {
    const PipelineRun& run = context.run();
    // Or a gate after this would pass a change that nobody has tried.
    if (split_.percent() > 0) {
      ASSIGN_OR_RETURN(const StoredService found, FindFreeService(context.read(), run));
      ASSIGN_OR_RETURN(const bool ready, HasInstanceToTakeIt(context.read().tx(), found));
      if (!ready) {
        return Progress::Waiting("waiting for a healthy instance with " + Label(),
                                 absl::Seconds(1));
      }
    }
    ASSIGN_OR_RETURN(const auto registry, LockedRegistry::Lock(context.write(), ServiceIn(run)));
    ASSIGN_OR_RETURN(StoredService stored, FindFreeService(context.read(), run));
    v1::Service before;
    before.set_name(stored.service.name());
    if (stored.service.has_split()) *before.mutable_split() = stored.service.split();
    context.memory() = before.SerializeAsString();
    *stored.service.mutable_split() = split_;
    stored.service.mutable_split()->set_rollout(run.name.str());
    RETURN_IF_ERROR(SaveService(registry, stored).status());
    context.write().Affects({.kind = Effect::Kind::kRollout,
                             .target = run.target,
                             .summary = "shift traffic",
                             .subjects = {stored.name}});
    return Progress::Done(absl::StrCat(split_.percent(), "% of the traffic of ",
                                       stored.name.service.str(), " goes to ", Label()));
  }

  bool can_undo() const override { return true; }
  absl::StatusOr<Progress> Undo(StageContext& context) const override {
    if (context.memory().empty()) return Progress::Done("no traffic had been shifted");
    ASSIGN_OR_RETURN(const v1::Service before, context.ParseMemory<v1::Service>());
    // As it is stored, since the stage's own spelling may mean another service by now.
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(before.name()));
    ASSIGN_OR_RETURN(const auto registry, LockedRegistry::Lock(context.write(), name));
    ASSIGN_OR_RETURN(StoredService stored, FindService(context.read().tx(), name));
    stored.service.clear_split();
    if (before.has_split()) *stored.service.mutable_split() = before.split();
    RETURN_IF_ERROR(SaveService(registry, stored).status());
    return Progress::Done("the traffic is shared as it was before");
  }

 private:
  ResourceName ServiceIn(const PipelineRun& run) const {
    ResourceName name = service_;
    name.env = run.target.env;
    return name;
  }

  // Only the database says which app owns the service, so this check cannot be left to Needs.
  absl::StatusOr<StoredService> FindFreeService(Read& read, const PipelineRun& run) const {
    ASSIGN_OR_RETURN(StoredService stored,
                     FindPermittedService(read, v1::PERMISSION_RELEASE, ServiceIn(run)));
    if (stored.service.split().rollout() != run.name.str()) {
      RETURN_IF_ERROR(CheckSplitIsFree(read.tx(), stored));
    }
    return stored;
  }

  absl::StatusOr<bool> HasInstanceToTakeIt(db::Transaction& tx, const StoredService& stored) const {
    ASSIGN_OR_RETURN(const std::vector<std::string> keys, ListInstanceKeys(tx, stored.id));
    ASSIGN_OR_RETURN(const InstanceRecords records,
                     LoadInstanceRecords(tx, stored.environment_id, keys));
    for (const auto& [key, record] : records) {
      if (!record.instance) continue;
      const v1::Instance instance = record.Show(stored.name);
      const bool serves = instance.healthy() && instance.enabled() && instance.weight() > 0;
      if (serves && registry::HasLabel(instance, split_)) return true;
    }
    return false;
  }

  std::string Label() const { return Quote(split_.key() + "=" + split_.value()); }

  // Without its environment.
  ResourceName service_;
  v1::Service::Split split_;
};

}  // namespace

StageKind InstanceWeightKind() {
  return {"instanceWeight", {}, [](FieldReader& fields) {
            return std::make_unique<InstanceWeightStage>(fields);
          }};
}

}  // namespace serin::admin
