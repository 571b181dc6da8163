#include "client/cli/commands/rollouts/rollout_choice.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"

#include "client/cli/commands/describe.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "serin/v1/rollouts.pb.h"

namespace serin::cli {
namespace {

// A target has at most four parts, and an app may be called `apps`.
bool IsResourceName(const std::string& text) {
  return absl::StartsWith(text, "apps/") && std::ranges::count(text, '/') >= 4;
}

std::string ParentText(const ResourceName& parent) {
  return parent.branch.empty() ? parent.target() : ShortTarget(parent);
}

absl::StatusOr<std::string> NumberedRollout(const Portal& portal, const ResourceName& parent,
                                            int64_t number) {
  const ResourceName name{.app = parent.app, .env = parent.env, .rollout = number};
  if (parent.kind() == NameKind::kAppEnvironment) return name.str();
  // Numbers count through the environment, so a mistyped one could be another branch's rollout.
  v1::ListRolloutsRequest request;
  request.set_parent(parent.str());
  ASSIGN_OR_RETURN(const auto within, portal.List(request, &v1::ListRolloutsResponse::rollouts));
  for (const v1::Rollout& rollout : within) {
    if (absl::EqualsIgnoreCase(rollout.name(), name.str())) return rollout.name();
  }
  return absl::NotFoundError(absl::StrCat(ParentText(parent), " has no rollout ", number,
                                          "; see `serin rollout list ", name.target(), "`"));
}

absl::StatusOr<std::string> ActiveOrLatestRollout(const Portal& portal,
                                                  const ResourceName& parent) {
  v1::ListRolloutsRequest request;
  request.set_parent(parent.str());
  request.set_active_only(true);
  ASSIGN_OR_RETURN(auto rollouts, portal.List(request, &v1::ListRolloutsResponse::rollouts));
  if (rollouts.size() > 1) {
    const auto describe = [](std::string* text, const v1::Rollout& rollout) {
      absl::StrAppend(text, LastId(rollout.name()), " (", DisplayName(rollout.target()), ")");
    };
    return Error(
        reasons::kInvalidField, ParentText(parent), " has ", rollouts.size(),
        " active rollouts; add the number of one: ", absl::StrJoin(rollouts, ", ", describe));
  }
  if (rollouts.empty()) {
    request.set_active_only(false);
    ASSIGN_OR_RETURN(rollouts, portal.List(request, &v1::ListRolloutsResponse::rollouts, 1));
  }
  if (!rollouts.empty()) return rollouts.front().name();
  return absl::NotFoundError(absl::StrCat(ParentText(parent), " has had no rollout; see `serin ",
                                          "rollout list ", parent.app.str(), "`"));
}

}  // namespace

std::vector<Parameter> WithRolloutChoice(const std::vector<Parameter>& options) {
  std::vector<Parameter> parameters{
      Positional("TARGET", "APP/ENV[/CLUSTER[/NAMESPACE]][@BRANCH], or a rollout's resource name"),
      Optional(Typed(
          Parameter::Type::kNumber,
          Positional("NUMBER",
                     "The rollout's number; by default the active one, or else the latest")))};
  parameters.insert(parameters.end(), options.begin(), options.end());
  return parameters;
}

absl::StatusOr<std::string> ChooseRollout(const Portal& portal, const Arguments& args) {
  const std::string target = args.Text("TARGET");
  if (IsResourceName(target)) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(target, {NameKind::kRollout}));
    if (!args.Has("NUMBER")) return name.str();
    return Error(reasons::kInvalidField, "a rollout's resource name takes no NUMBER after it");
  }
  ASSIGN_OR_RETURN(const ResourceName parent, ParseParent(target));
  if (parent.env.empty()) {
    return Error(reasons::kInvalidName, "name the environment, as in ", parent.app.str(),
                 "/dev; `serin rollout list ", parent.app.str(), "` shows the rollouts in each");
  }
  return args.Has("NUMBER") ? NumberedRollout(portal, parent, args.Number("NUMBER"))
                            : ActiveOrLatestRollout(portal, parent);
}

}  // namespace serin::cli
