#include "client/cli/commands/rollouts/plan_options.h"

#include "client/cli/commands/parameters.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/rollout_values.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/format.h"

namespace serin::cli {

absl::StatusOr<v1::Steps> StepsOf(const Arguments& args) {
  v1::Steps steps;
  if (args.Has("--steps")) {
    const auto percents = ParsePercents(args.Text("--steps"));
    RETURN_IF_ERROR(Prefixed("--steps", percents.status()));
    steps.mutable_percents()->Add(percents->begin(), percents->end());
  }
  if (args.Has("--bake")) {
    ASSIGN_OR_RETURN(*steps.mutable_bake(), DurationOf(args, "--bake"));
  }
  if (args.Has("--timeout")) {
    ASSIGN_OR_RETURN(*steps.mutable_hold_timeout(), DurationOf(args, "--timeout"));
  }
  for (const std::string& gate : args.All("--gate")) steps.add_gates(gate);
  steps.set_liveness_only(args.Has("--liveness-only"));
  steps.set_message(args.Text("--message"));
  steps.set_force(args.Has("--force"));
  return steps;
}

absl::StatusOr<v1::PipelineText> ReadPipelineFile(const std::string& file, const Arguments& args) {
  v1::PipelineText source;
  source.set_format(FormatOf(file) == Format::kJson ? v1::FORMAT_JSON : v1::FORMAT_YAML);
  ASSIGN_OR_RETURN(*source.mutable_text(), ReadTextFile(file, args.Text("--encoding")));
  return source;
}

}  // namespace serin::cli
