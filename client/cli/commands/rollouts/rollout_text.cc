#include "client/cli/commands/rollouts/rollout_text.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "absl/strings/str_join.h"

#include "client/cli/commands/describe.h"
#include "client/cli/commands/rollouts/verdict_text.h"
#include "client/cli/input/target.h"
#include "client/cli/output/table.h"
#include "common/base/process/process.h"
#include "common/model/api/time.h"

namespace serin::cli {
namespace {

using RolloutStage = v1::Rollout::Stage;

Colour ColourOf(v1::Rollout::Status status) {
  switch (status) {
    case v1::Rollout::STATUS_SUCCEEDED:
      return Colour::kGreen;
    case v1::Rollout::STATUS_TERMINAL:
    case v1::Rollout::STATUS_STOPPED:
    case v1::Rollout::STATUS_ROLLING_BACK:
      return Colour::kRed;
    case v1::Rollout::STATUS_PAUSED:
    case v1::Rollout::STATUS_CANCELED:
    case v1::Rollout::STATUS_FAILED_CONTINUE:
      return Colour::kYellow;
    default:
      return Colour::kPlain;
  }
}

std::string StageTitle(const RolloutStage& stage) {
  return absl::StrCat("stage ", stage.ref_id(), " (", stage.display_name(), ")");
}

Row StageRow(const RolloutStage& stage, absl::Time now) {
  const absl::Time end = stage.has_end_time() ? rpc::FromProto(stage.end_time()) : now;
  return {stage.ref_id(),
          stage.display_name(),
          OrDash(absl::StrJoin(stage.requisite_stage_ref_ids(), ",")),
          EnumWord(stage.status()),
          stage.has_start_time() ? DurationText(end - rpc::FromProto(stage.start_time())) : "-",
          stage.undo() == RolloutStage::UNDO_UNSPECIFIED ? "-" : EnumWord(stage.undo()),
          stage.message()};
}

std::string PinnedGateText(const v1::Gate& gate) {
  std::string text = absl::StrCat(LastId(gate.name()), " asks ", gate.endpoint());
  if (gate.has_interval())
    absl::StrAppend(&text, " every ", DurationText(rpc::FromProto(gate.interval())));
  if (gate.kind() == v1::Gate::KIND_PROMETHEUS) {
    absl::StrAppend(&text, " for ", gate.query(), ", ", BoundsText(gate));
  }
  return text;
}

std::vector<Row> SummaryRows(const v1::Rollout& rollout) {
  std::vector<Row> rows{
      {"Rollout:", absl::StrCat(LastId(rollout.name()), " of ", DisplayName(rollout.name()))},
      {"Target:", DisplayName(rollout.target())}};
  if (rollout.branch_release() != 0 && !rollout.owns_branch()) {
    rows.push_back({"Release:", ReleaseText(rollout.branch_release())});
  }
  rows.push_back({"Status:", RolloutStatusText(rollout)});
  if (!rollout.message().empty()) rows.push_back({"Why:", rollout.message()});
  if (!rollout.strategy().empty()) rows.push_back({"Strategy:", LastId(rollout.strategy())});
  if (!rollout.pipeline().empty()) {
    rows.push_back({"Pipeline:", absl::StrCat(LastId(rollout.pipeline()), ", version ",
                                              rollout.pipeline_version())});
  }
  const std::map<std::string, std::string> parameters(rollout.parameters().begin(),
                                                      rollout.parameters().end());
  for (const auto& [name, value] : parameters) {
    rows.push_back({"Parameter:", absl::StrCat(name, "=", value)});
  }
  for (const v1::Gate& gate : rollout.gates()) rows.push_back({"Gate:", PinnedGateText(gate)});
  if (!rollout.retry_of().empty()) rows.push_back({"Retry of:", RolloutTitle(rollout.retry_of())});
  rows.push_back({"Started:", absl::StrCat(TimeText(rollout.start_time()), " by ",
                                           DisplayName(rollout.starter()))});
  if (rollout.has_end_time()) rows.push_back({"Ended:", TimeText(rollout.end_time())});
  for (const std::string& warning : rollout.warnings()) rows.push_back({"Warning:", warning});
  return rows;
}

void AddVerdict(const std::string& title, const v1::Verdict& verdict, std::vector<Line>& lines) {
  const bool is_final = verdict.outcome() == v1::Verdict::OUTCOME_PASSED ||
                        verdict.outcome() == v1::Verdict::OUTCOME_FAILED;
  std::string text = absl::StrCat("Health ", title, ": ");
  if (is_final || verdict.live()) {
    text += EnumWord(verdict.outcome());
  } else {
    absl::StrAppend(&text, "was ", EnumWord(verdict.outcome()), " when it was last judged",
                    verdict.has_time() ? ", at " + TimeText(verdict.time()) : "");
  }
  lines.push_back({text});
  std::ranges::move(VerdictLines(verdict), std::back_inserter(lines));
}

void AddVerdict(const RolloutStage& stage, std::vector<Line>& lines) {
  AddVerdict("at " + StageTitle(stage), stage.verdict(), lines);
}

void AddWatch(const v1::Rollout& rollout, std::vector<Line>& lines) {
  const bool is_last = rollout.last_watch() != v1::Rollout::LAST_WATCH_UNSPECIFIED;
  const size_t title = lines.size();
  AddVerdict(is_last ? "after the promotion" : "between gates", rollout.watch(), lines);
  lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(title) + 1,
               Line{"  " + rollout.watch().message()});
}

}  // namespace

std::string RolloutTitle(const std::string& name) {
  return absl::StrCat("rollout ", LastId(name), " of ", DisplayName(name));
}

std::string RolloutCommandText(absl::string_view verb, const std::string& name,
                               absl::string_view options) {
  return absl::StrCat("`serin rollout ", verb, " ", DisplayName(name), " ", LastId(name),
                      options.empty() ? "" : " ", options, "`");
}

std::string GradualHeadline(const v1::ReleaseOutcome& outcome, bool is_dry_run) {
  const std::string target = ShortTarget(ParsedOrEmpty(outcome.release().name()).Namespace());
  if (is_dry_run) return absl::StrCat("Would roll this out to ", target, " step by step.");
  return absl::StrCat("Started ", RolloutTitle(outcome.rollout()),
                      ", which gives this to the clients of ", target, " step by step.");
}

std::string RolledOutText(const v1::Rollout& rollout) {
  if (rollout.branch_release() == 0) return DisplayName(rollout.target());
  return absl::StrCat("release ", rollout.branch_release(), " of ", DisplayName(rollout.target()));
}

std::string RolloutStatusText(const v1::Rollout& rollout) {
  const bool undone = rollout.status() == v1::Rollout::STATUS_TERMINAL ||
                      rollout.status() == v1::Rollout::STATUS_CANCELED;
  if (rollout.last_watch() == v1::Rollout::LAST_WATCH_RUNNING) return "succeeded (still watched)";
  if (rollout.last_watch() == v1::Rollout::LAST_WATCH_ALERTED)
    return "succeeded (then found harmful)";
  return EnumWord(rollout.status()) + (undone ? " (rolled back)" : "");
}

Line EventLine(const v1::Rollout& rollout, const v1::RolloutEvent& event) {
  const auto stage = std::ranges::find(rollout.stages(), event.stage(), &RolloutStage::ref_id);
  return {absl::StrCat(TimeText(event.time()), "  ",
                       stage == rollout.stages().end() ? "" : StageTitle(*stage) + ": ",
                       event.message(),
                       event.actor().empty() ? "" : " (" + DisplayName(event.actor()) + ")"),
          ColourOf(event.status())};
}

std::string ProgressText(const v1::Rollout& rollout) {
  if (rollout.status() != v1::Rollout::STATUS_RUNNING) return RolloutStatusText(rollout);
  std::vector<std::string> running;
  for (const RolloutStage& stage : rollout.stages()) {
    if (stage.status() != v1::Rollout::STATUS_RUNNING) continue;
    std::string& text = running.emplace_back(stage.display_name());
    if (stage.verdict().live()) {
      const bool held = stage.verdict().outcome() == v1::Verdict::OUTCOME_INCONCLUSIVE;
      absl::StrAppend(&text, held ? " (holding) " : " ", BakeText(stage.verdict()));
    } else if (!stage.message().empty()) {
      absl::StrAppend(&text, ": ", stage.message());
    }
  }
  return running.empty() ? "running" : absl::StrJoin(running, " | ");
}

std::vector<std::string> ActionsNeeded(const v1::Rollout& rollout) {
  std::vector<std::string> actions;
  if (rollout.status() == v1::Rollout::STATUS_PAUSED) {
    actions.push_back("It is paused until " + RolloutCommandText("resume", rollout.name()) + ".");
  }
  for (const RolloutStage& stage : rollout.stages()) {
    if (stage.awaits_judgment()) {
      const std::string option = "--stage " + ShellWord(stage.ref_id());
      actions.push_back(absl::StrCat("It waits at ", StageTitle(stage), " for ",
                                     RolloutCommandText("approve", rollout.name(), option), " or ",
                                     RolloutCommandText("reject", rollout.name(), option), "."));
    }
    if (stage.undo() == RolloutStage::UNDO_RETRYING) {
      actions.push_back(
          absl::StrCat("Undoing ", StageTitle(stage),
                       " fails, and is tried until it works: ", stage.undo_message()));
      if (stage.kind() == "webhook") {
        actions.emplace_back(
            "If the receiver is gone for good, `serin endpoint update` can name another.");
      }
    }
  }
  return actions;
}

std::vector<Line> EvidenceLines(const v1::Rollout& rollout) {
  std::vector<Line> lines;
  for (const RolloutStage& stage : rollout.stages()) {
    const v1::Verdict::Outcome outcome = stage.verdict().outcome();
    if (outcome == v1::Verdict::OUTCOME_FAILED || outcome == v1::Verdict::OUTCOME_INCONCLUSIVE) {
      AddVerdict(stage, lines);
    }
  }
  if (rollout.watch().outcome() == v1::Verdict::OUTCOME_FAILED) AddWatch(rollout, lines);
  return lines;
}

std::vector<Line> RolloutLines(const v1::Rollout& rollout, absl::Time now) {
  std::vector<Line> lines = Tabulate(SummaryRows(rollout));
  std::vector<Row> stages{{"STAGE", "NAME", "AFTER", "STATUS", "TIME", "UNDO", "MESSAGE"}};
  for (const RolloutStage& stage : rollout.stages()) stages.push_back(StageRow(stage, now));
  lines.emplace_back();
  std::ranges::move(Tabulate(stages), std::back_inserter(lines));
  for (const RolloutStage& stage : rollout.stages()) {
    if (!stage.has_verdict()) continue;
    lines.emplace_back();
    AddVerdict(stage, lines);
  }
  if (rollout.has_watch()) {
    lines.emplace_back();
    AddWatch(rollout, lines);
  }
  for (std::string& action : ActionsNeeded(rollout)) {
    lines.insert(lines.end(), {Line{}, Line{std::move(action), Colour::kYellow}});
  }
  return lines;
}

}  // namespace serin::cli
