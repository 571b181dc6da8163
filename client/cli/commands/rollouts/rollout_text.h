#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"

#include "client/cli/output/output.h"
#include "serin/v1/releases.pb.h"
#include "serin/v1/rollouts.pb.h"

// Formats rollouts for people.
namespace serin::cli {

// "rollout 7 of shop/prod", from its resource name.
std::string RolloutTitle(const std::string& name);

// "`serin rollout show shop/prod 7 --wait`", with `options` being "--wait".
std::string RolloutCommandText(absl::string_view verb, const std::string& name,
                               absl::string_view options = "");

// "release 2 of shop/prod@big", or "shop/prod" for a rollout without a branch.
std::string RolledOutText(const v1::Rollout& rollout);

// The status, named as in Spinnaker, with " (rolled back)" after it if the rollout was.
std::string RolloutStatusText(const v1::Rollout& rollout);

Line EventLine(const v1::Rollout& rollout, const v1::RolloutEvent& event);

// What is going on right now, short enough for one line of a terminal.
std::string ProgressText(const v1::Rollout& rollout);

// A line for each thing that blocks the rollout until someone acts, with what to run: a pause, a
// stage that awaits a judgment, or an undo that keeps failing.
std::vector<std::string> ActionsNeeded(const v1::Rollout& rollout);

// The numbers, clients and readings behind each health gate that did not pass.
std::vector<Line> EvidenceLines(const v1::Rollout& rollout);

// The output of `serin rollout show`: a summary, the stages, and each gate's verdict.
std::vector<Line> RolloutLines(const v1::Rollout& rollout, absl::Time now);

// For a publish or a promotion that goes out by a rollout.
std::string GradualHeadline(const v1::ReleaseOutcome& outcome, bool is_dry_run);

}  // namespace serin::cli
