#include "admin-service/rollout/pipelines/plan.h"

#include <algorithm>
#include <memory>
#include <string>

#include "admin-service/rollout/pipelines/run_branch.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/formats/document.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

using internal::v1::OnFailure;

absl::StatusOr<Tree::Ref> ReadPipelineTree(const v1::PipelineText& source) {
  RETURN_IF_ERROR(limits::CheckLength("the pipeline", source.text(), limits::kPipelineBytes));
  if (source.format() == v1::FORMAT_JSON) return ReadDocument(Format::kJson, source.text());
  if (source.format() == v1::FORMAT_YAML || source.format() == v1::FORMAT_UNSPECIFIED) {
    return ReadDocument(Format::kYaml, source.text());
  }
  return Error(reasons::kInvalidField, "a pipeline is written in YAML or JSON");
}

Placeholders PlaceholdersFor(const ParameterValues& parameters,
                             const std::optional<RunInputs>& inputs) {
  const std::string unknown(kUnknownValue);
  Placeholders placeholders{{"app", inputs ? inputs->run.target.app.str() : unknown},
                            {"env", inputs ? inputs->run.target.env.str() : unknown},
                            {"target", inputs ? inputs->run.target.target() : unknown},
                            {"rollout", inputs ? inputs->run.name.str() : unknown}};
  for (const auto& [name, value] : parameters) placeholders["parameters." + name] = value;
  return placeholders;
}

OnFailure ReadOnFailure(FieldReader& fields) {
  // Spinnaker's three flags say the same as onFailure.
  const bool has_flags = fields.Has("failPipeline") || fields.Has("continuePipeline") ||
                         fields.Has("completeOtherBranchesThenFail");
  const bool halts = fields.Flag("failPipeline", true);
  const bool continues = fields.Flag("continuePipeline");
  const bool fails_later = fields.Flag("completeOtherBranchesThenFail");
  if (fields.Has("onFailure") && has_flags) {
    fields.Refuse("onFailure stands for failPipeline and its kin; use one way or the other");
  }
  if (continues) return internal::v1::ON_FAILURE_IGNORE;
  if (!halts) {
    return fails_later ? internal::v1::ON_FAILURE_HALT_BRANCH_THEN_FAIL
                       : internal::v1::ON_FAILURE_HALT_BRANCH;
  }
  return static_cast<OnFailure>(
      fields.Choice("onFailure", {"halt", "haltBranch", "haltBranchThenFail", "ignore"}));
}

absl::Duration ReadTimeout(FieldReader& fields, absl::Duration otherwise) {
  constexpr double kMostMilliseconds = limits::kStageDays * 24 * 3600 * 1000.0;
  if (fields.Has("timeout") && fields.Has("stageTimeoutMs")) {
    fields.Refuse("timeout and stageTimeoutMs are the same thing; use one of them");
  }
  if (const double ms = fields.Number("stageTimeoutMs", 0, 1, kMostMilliseconds); ms > 0) {
    otherwise = absl::Milliseconds(ms);
  }
  const absl::Duration timeout = fields.Time("timeout", otherwise);
  if (timeout < absl::Milliseconds(1)) fields.Refuse("timeout must be above 0");
  return timeout;
}

absl::Status ReadStage(const Tree& tree, const StageRegistry& registry, FieldReader& fields,
                       PlannedStage& planned) {
  const std::string type = fields.Text("type");
  const std::string alias = fields.Text("alias");
  // Without placeholders, so that the graph that was checked on saving is the one that runs.
  FieldReader literal(tree, /*placeholders=*/nullptr);
  planned.links = {literal.Text("refId"), literal.Texts("requisiteStageRefIds")};
  ASSIGN_OR_RETURN(const StageKind* kind,
                   registry.Find(literal.Text("type"), literal.Text("alias")));
  fields.Text("refId");
  fields.Texts("requisiteStageRefIds");
  planned.kind = kind->type;
  planned.display_name = fields.Text("name", type.empty() ? alias : type);
  planned.on_failure = ReadOnFailure(fields);
  planned.stage = kind->make(fields);
  planned.timeout = ReadTimeout(fields, planned.stage->default_timeout());
  RETURN_IF_ERROR(fields.Finish());
  return limits::CheckLength("the refId", planned.links.ref_id, limits::kTermBytes);
}

absl::Status CheckBranchUse(const Plan& plan, const std::vector<StageLinks>& links) {
  for (const PlannedStage& last : plan.stages) {
    if (last.stage->branch_use() != Stage::BranchUse::kEndsIt) continue;
    const std::set<std::string> before = StagesBefore(links, last.links.ref_id);
    for (const PlannedStage& other : plan.stages) {
      if (other.stage->branch_use() == Stage::BranchUse::kLeavesIt || &other == &last ||
          before.contains(other.links.ref_id)) {
        continue;
      }
      return Error(reasons::kInvalidPipeline, other.Describe(), " needs the branch, which ",
                   last.Describe(), " may have ended by then");
    }
  }
  return absl::OkStatus();
}

class PriorRulesStage final : public Stage {
 public:
  absl::StatusOr<Progress> Tick(StageContext& /*context*/) const override {
    return Progress::Done("their clients stay on the branch");
  }

  bool can_undo() const override { return true; }
  absl::StatusOr<Progress> Undo(StageContext& context) const override {
    return TakeClientsOff(context);
  }
};

}  // namespace

std::string PlannedStage::Describe() const {
  return absl::StrCat("stage ", Quote(links.ref_id), " (", kind, ")");
}

absl::StatusOr<Plan> ReadPlan(const v1::PipelineText& source, const StageRegistry& registry,
                              const std::optional<RunInputs>& inputs) {
  ASSIGN_OR_RETURN(const Tree::Ref tree, ReadPipelineTree(source));
  FieldReader fields(*tree, /*placeholders=*/nullptr);
  Plan plan{.description = fields.Text("description")};
  // Accepted because Spinnaker's files have them, and ignored: the pipeline's resource name says
  // both.
  fields.Text("name");
  fields.Text("application");
  const std::vector<Tree::Ref> parameters = fields.Items("parameterConfig");
  const std::vector<Tree::Ref> stages = fields.Items("stages");
  if (stages.empty()) fields.Refuse("stages must list at least one stage");
  RETURN_IF_ERROR(Prefixed("the pipeline", fields.Finish()));
  RETURN_IF_ERROR(limits::CheckCount("stages", stages.size(), limits::kStagesPerPipeline));

  ASSIGN_OR_RETURN(
      plan.parameters,
      BindParameters(parameters, inputs ? std::optional(inputs->parameters) : std::nullopt));
  const Placeholders placeholders = PlaceholdersFor(plan.parameters, inputs);
  std::vector<StageLinks> links;
  size_t bytes_read = 0;
  for (const Tree::Ref& stage : stages) {
    PlannedStage& planned = plan.stages.emplace_back();
    FieldReader stage_fields(*stage, &placeholders, bytes_read);
    const absl::Status read = ReadStage(*stage, registry, stage_fields, planned);
    bytes_read = stage_fields.bytes_read();
    const std::string kind = planned.kind.empty() ? "" : " (" + planned.kind + ")";
    RETURN_IF_ERROR(Prefixed(absl::StrCat("stage ", plan.stages.size(), kind), read));
    links.push_back(planned.links);
  }
  RETURN_IF_ERROR(LinkStages(links));
  for (size_t i = 0; i < links.size(); ++i) plan.stages[i].links = links[i];
  RETURN_IF_ERROR(CheckBranchUse(plan, links));
  plan.default_gate = registry.MakeDefaultGate();
  return plan;
}

absl::Status CheckReferences(Read& read, const Plan& plan, const ResourceName& user) {
  for (const PlannedStage& planned : plan.stages) {
    RETURN_IF_ERROR(Prefixed(planned.Describe(), planned.stage->CheckReferences(read, user)));
  }
  return absl::OkStatus();
}

absl::Status CheckPromotes(const Plan& plan) {
  const auto promotes = [](const PlannedStage& planned) {
    return planned.stage->branch_use() == Stage::BranchUse::kEndsIt;
  };
  if (std::ranges::any_of(plan.stages, promotes)) return absl::OkStatus();
  return Error(reasons::kInvalidPipeline,
               "the pipeline has no promote stage, so it would not publish the change");
}

void AdoptPriorRules(Plan& plan) {
  std::string id = "0";
  const auto has_id = [&id](const PlannedStage& stage) { return stage.links.ref_id == id; };
  while (std::ranges::any_of(plan.stages, has_id)) id += "0";
  plan.stages.insert(plan.stages.begin(), {.links = {.ref_id = id},
                                           .display_name = "Rules from before",
                                           .kind = "priorRules",
                                           .timeout = absl::InfiniteDuration(),
                                           .on_failure = internal::v1::ON_FAILURE_HALT,
                                           .stage = std::make_unique<PriorRulesStage>()});
}

}  // namespace serin::admin
