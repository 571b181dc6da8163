#include "admin-service/rollout/engine/hooks.h"

#include <algorithm>

#include "admin-service/fleet/client_visitor.h"
#include "admin-service/fleet/picked_clients.h"
#include "admin-service/rollout/engine/lease_store.h"
#include "admin-service/rollout/engine/rollout_store.h"
#include "admin-service/rollout/engine/start.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

absl::StatusOr<bool> IsWatched(db::Transaction& tx, const Namespace& ns) {
  bool is_watched = false;
  const auto visit = [&is_watched](const StoredSession& stored, const Layers& /*meant*/,
                                   v1::Client& /*client*/) {
    is_watched = stored.watching;
    return !is_watched;
  };
  RETURN_IF_ERROR(VisitClients(tx, ns, absl::InfiniteFuture(), "", visit));
  return is_watched;
}

// Or the rollout would wait for its timeout, and fail.
absl::Status CheckSomeClientCounts(db::Transaction& tx, const ResourceName& name) {
  ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(tx, name));
  const auto is_other_branch = [&](const Layer& layer) {
    if (layer.match.rank() == 0 || layer.current.release->uid == branch.current_release_uid)
      return false;
    const auto release = ResourceName::Parse(layer.current.release->name);
    return release.ok() && release->Namespace() == name.Namespace();
  };
  bool is_watched = false;
  bool counts = false;
  // By what they are meant to have, since they may still be leaving the last rollout's branch.
  const auto visit = [&](const StoredSession& stored, const Layers& meant, v1::Client& /*client*/) {
    is_watched = is_watched || stored.watching;
    counts = stored.watching && stored.counts_in_rollouts &&
             std::ranges::none_of(meant, is_other_branch);
    return !counts;
  };
  RETURN_IF_ERROR(VisitClients(tx, branch.root(), absl::InfiniteFuture(), "", visit));
  if (counts || !is_watched) return absl::OkStatus();
  return Error(reasons::kNothingToRollOut, "every live client of ", branch.root().name.target(),
               " is on another branch or lacks an access key, so a rollout has none to judge by");
}

absl::StatusOr<v1::Rollout> StartGradually(Write& write, const GradualChange& change,
                                           const StageRegistry& registry) {
  ASSIGN_OR_RETURN(v1::Steps steps, StepsIn(change.pace));
  RETURN_IF_ERROR(CheckSomeClientCounts(write.tx(), change.branch));
  steps.set_message(change.message);
  steps.set_force(change.force);
  StartOptions options{.target = change.branch, .publishes = true};
  ASSIGN_OR_RETURN(options.pipeline,
                   change.pace.pipeline().empty()
                       ? ChooseForSteps(write, change.branch, steps)
                       : ChooseStored(write, change.branch.app, change.pace.pipeline(), 0));
  options.pipeline.origin.set_owns_branch(change.owns_branch);
  return CreateRollout(write, registry, options);
}

absl::Status AbortIfGoingOn(const Read& read, const std::string& rollout, const std::string& why) {
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(rollout));
  ASSIGN_OR_RETURN(RolloutRecord record, LockRollout(read.tx(), name));
  if (record.state.ended()) return absl::OkStatus();
  RETURN_IF_ERROR(record.state.Abort(UserNamed(read.actor().user), why));
  RETURN_IF_ERROR(SaveRollout(read.tx(), record));
  return WakeWithin(read.tx(), record.id, absl::ZeroDuration());
}

}  // namespace

RolloutHooks HooksFor(const std::optional<StageRegistry>& registry) {
  const auto start = [&registry](Write& write,
                                 const GradualChange& change) -> absl::StatusOr<v1::Rollout> {
    if (!registry) return absl::InternalError("the stages have not been set up");
    return StartGradually(write, change, *registry);
  };
  return {IsWatched, PicksAllClients, start, AbortIfGoingOn};
}

}  // namespace serin::admin
