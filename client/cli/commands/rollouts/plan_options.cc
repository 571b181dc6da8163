#include "client/cli/commands/rollouts/plan_options.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "client/cli/commands/parameters.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/rollout_values.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/api/signals.h"
#include "common/model/api/time.h"
#include "common/model/format.h"

namespace serin::cli {

std::vector<Parameter> StepOptions() {
  return {
      Option("--steps", "PERCENTS",
             "Each step's percentage of clients, rising; by default 1,10,50"),
      Option("--bake", "DURATION", "How long each step must stay healthy; by default 5m"),
      Repeated(
          Option("--gate", "NAME", "A gate from `serin gate create` that each step must pass too")),
      Flag("--liveness-only", "Go ahead where nothing but the clients' staying alive can be seen"),
      Repeated(
          Option("--ignore", "SIGNAL",
                 "What may get worse: errors, latency, tail-latency, requests, losses or starts"))};
}

Parameter HoldTimeoutOption() {
  return Option("--timeout", "DURATION",
                "How long a step may lack evidence before it fails; by default 10m");
}

absl::StatusOr<v1::Pace> PaceOf(const Arguments& args) {
  v1::Pace pace;
  if (args.Has("--steps")) {
    const auto percents = ParsePercents(args.Text("--steps"));
    RETURN_IF_ERROR(Prefixed("--steps", percents.status()));
    pace.mutable_percents()->Add(percents->begin(), percents->end());
  }
  if (args.Has("--bake")) {
    ASSIGN_OR_RETURN(*pace.mutable_bake(), DurationOf(args, "--bake"));
  }
  if (args.Has("--timeout")) {
    ASSIGN_OR_RETURN(*pace.mutable_hold_timeout(), DurationOf(args, "--timeout"));
  }
  for (const std::string& gate : args.All("--gate")) pace.add_gates(gate);
  pace.set_liveness_only(args.Has("--liveness-only"));
  for (const std::string& words : args.All("--ignore")) {
    for (const absl::string_view word : absl::StrSplit(words, ',')) {
      const absl::StatusOr<v1::Signal> signal = ParseSignal(word);
      RETURN_IF_ERROR(Prefixed("--ignore", signal.status()));
      pace.add_ignore(*signal);
    }
  }
  return pace;
}

std::string PaceText(const v1::Pace& pace) {
  if (!pace.pipeline().empty()) return "pipeline " + pace.pipeline();
  std::string text = absl::StrCat(
      pace.percents().empty() ? "the default steps" : absl::StrJoin(pace.percents(), "%, ") + "%");
  if (pace.has_bake())
    absl::StrAppend(&text, " for ", absl::FormatDuration(rpc::FromProto(pace.bake())), " each");
  if (pace.has_hold_timeout())
    absl::StrAppend(&text, "; timeout ", absl::FormatDuration(rpc::FromProto(pace.hold_timeout())));
  for (const std::string& gate : pace.gates()) absl::StrAppend(&text, "; gate ", gate);
  if (pace.liveness_only()) text += "; liveness alone will do";
  for (const int signal : pace.ignore())
    absl::StrAppend(&text, "; ignores ", WordFor(static_cast<v1::Signal>(signal)));
  return text;
}

absl::StatusOr<Id> OwnerOf(const Arguments& args) {
  return args.Text("APP") == "*" ? Id() : Id::Parse(IdKind::kApp, args.Text("APP"));
}

absl::StatusOr<std::string> OwnerAsParent(const Arguments& args) {
  ASSIGN_OR_RETURN(const Id app, OwnerOf(args));
  return "apps/" + (app.empty() ? "*" : app.str());
}

absl::StatusOr<v1::Steps> StepsOf(const Arguments& args) {
  ASSIGN_OR_RETURN(const v1::Pace pace, PaceOf(args));
  v1::Steps steps;
  *steps.mutable_percents() = pace.percents();
  if (pace.has_bake()) *steps.mutable_bake() = pace.bake();
  if (pace.has_hold_timeout()) *steps.mutable_hold_timeout() = pace.hold_timeout();
  *steps.mutable_gates() = pace.gates();
  steps.set_liveness_only(pace.liveness_only());
  *steps.mutable_ignore() = pace.ignore();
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
