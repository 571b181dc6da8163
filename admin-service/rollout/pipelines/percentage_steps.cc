#include "admin-service/rollout/pipelines/percentage_steps.h"

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/api/signals.h"
#include "common/model/api/time.h"
#include "common/model/id.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

// A YAML string that reads back as `text`, whatever is in it.
std::string YamlString(const std::string& text) {
  // YAML refuses control characters and the last two of these, and folds its own line breaks.
  std::vector<std::pair<std::string, std::string>> escapes{
      {"${", "$${"},     {"\"", "\\\""},    {"\\", "\\\\"},        {"\x7f", "\\x7f"},
      {"\u2028", "\\L"}, {"\u2029", "\\P"}, {"\uFFFE", "\\uFFFE"}, {"\uFFFF", "\\uFFFF"}};
  for (int low = 0, high = 0x80; low < ' '; ++low, ++high) {
    escapes.emplace_back(std::string{static_cast<char>(low)}, absl::StrFormat("\\x%02x", low));
    escapes.emplace_back(std::string{'\xC2', static_cast<char>(high)},
                         absl::StrFormat("\\x%02x", high));
  }
  return absl::StrCat("\"", absl::StrReplaceAll(text, escapes), "\"");
}

absl::StatusOr<std::string> GateFields(const v1::Steps& steps) {
  const absl::Duration bake = steps.has_bake() ? rpc::FromProto(steps.bake()) : absl::Minutes(5);
  std::string yaml = absl::StrCat("    bake: ", absl::FormatDuration(bake), "\n");
  if (steps.has_hold_timeout()) {
    absl::StrAppend(&yaml,
                    "    holdTimeout: ", absl::FormatDuration(rpc::FromProto(steps.hold_timeout())),
                    "\n");
  }
  RETURN_IF_ERROR(limits::CheckCount("gates", steps.gates_size(), limits::kGatesPerStage));
  std::vector<std::string> gates;
  for (const std::string& gate : steps.gates()) {
    ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kGate, gate));
    gates.push_back(YamlString(id.str()));
  }
  if (!gates.empty()) absl::StrAppend(&yaml, "    gates: [", absl::StrJoin(gates, ", "), "]\n");
  if (steps.liveness_only()) yaml += "    livenessOnly: true\n";
  std::set<std::string> ignored;
  for (const int signal : steps.ignore()) {
    if (signal == v1::SIGNAL_UNSPECIFIED || !v1::Signal_IsValid(signal))
      return Error(reasons::kInvalidField, "there is no signal ", signal, " to ignore");
    ignored.emplace(WordFor(static_cast<v1::Signal>(signal)));
  }
  if (!ignored.empty())
    absl::StrAppend(&yaml, "    ignore: [", absl::StrJoin(ignored, ", "), "]\n");
  return yaml;
}

std::string CanaryFields(const v1::Steps::Canary& canary) {
  const auto quoted = [](std::string* out, const std::string& text) { *out += YamlString(text); };
  const v1::PodChange& pods = canary.pods();
  std::string yaml;
  if (!pods.images().empty()) {
    absl::StrAppend(&yaml, "    image: [", absl::StrJoin(pods.images(), ", ", quoted), "]\n");
  }
  if (!pods.manifest().empty())
    absl::StrAppend(&yaml, "    manifest: ", YamlString(pods.manifest()), "\n");
  if (!canary.header().empty())
    absl::StrAppend(&yaml, "    header: ", YamlString(canary.header()), "\n");
  return yaml;
}

std::string WorkloadField(const v1::Steps& steps) {
  const std::string& id = steps.canary().workload();
  return id.empty() ? "" : absl::StrCat("    workload: ", YamlString(id), "\n");
}

std::string StageTo(double percent, bool is_first, const v1::Steps& steps) {
  if (!steps.has_canary()) {
    return absl::StrCat("  - type: grayRelease\n    name: Release to ", percent,
                        "%\n    percent: ", percent, "\n");
  }
  return absl::StrCat("  - type: ", is_first ? "deployCanary" : "canaryWeight",
                      "\n    name: Canary at ", percent, "%\n", WorkloadField(steps),
                      "    weight: ", percent, "\n", is_first ? CanaryFields(steps.canary()) : "");
}

}  // namespace

absl::StatusOr<v1::PipelineText> PipelineFor(const v1::Steps& steps) {
  std::vector<double> percents(steps.percents().begin(), steps.percents().end());
  // A canary's last step is all of its traffic, since ratifying it is no step.
  if (percents.empty())
    percents = steps.has_canary() ? std::vector{10.0, 50.0, 100.0} : std::vector{1.0, 10.0, 50.0};
  RETURN_IF_ERROR(
      limits::CheckCount("steps", percents.size(), (limits::kStagesPerPipeline - 1) / 2));
  RETURN_IF_ERROR(limits::CheckLength("the message", steps.message(), limits::kDescriptionBytes));
  RETURN_IF_ERROR(limits::CheckLength("the manifest", steps.canary().pods().manifest(),
                                      limits::kManifestBytes));
  ASSIGN_OR_RETURN(const std::string gate_fields, GateFields(steps));

  std::string yaml = "stages:\n";
  double last = 0;
  for (const double percent : percents) {
    const bool rises = percent > last && percent <= 100;
    if (!rises) {
      return Error(reasons::kInvalidField, "the steps are ", absl::StrJoin(percents, ","),
                   ", but must be percentages that rise from above 0 to at most 100");
    }
    absl::StrAppend(&yaml, StageTo(percent, /*is_first=*/last == 0, steps),
                    "  - type: healthGate\n    name: Bake at ", percent, "%\n", gate_fields);
    last = percent;
  }
  yaml += steps.has_canary() ? "  - type: ratify\n    name: Ratify\n" + WorkloadField(steps)
                             : "  - type: promote\n    name: Promote\n";
  if (!steps.message().empty()) {
    absl::StrAppend(&yaml, "    message: ", YamlString(steps.message()), "\n");
  }
  if (steps.force()) yaml += "    force: true\n";

  v1::PipelineText source;
  source.set_format(v1::FORMAT_YAML);
  source.set_text(yaml);
  return source;
}

}  // namespace serin::admin
