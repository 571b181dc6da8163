#include "admin-service/config/strategies/gradual.h"

#include <algorithm>

#include "absl/strings/match.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/promotion.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/rebase.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/drafts/writers.h"
#include "admin-service/config/strategies/strategy_store.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/savepoint.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/model/api/action.h"
#include "common/model/files/file_keys.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kOwnBranchPrefix = "gradual-";

bool IsOwnBranch(const ResourceName& name) {
  return absl::StartsWith(name.branch.key(), kOwnBranchPrefix);
}

// Whether the caller asks for an emergency, and may.
absl::StatusOr<bool> ClaimsEmergency(const Write& write, const Namespace& ns,
                                     const rpc::Message& request) {
  if (rpc::ChangeOptionsOf(request).if_blocked() != v1::ChangeOptions::IF_BLOCKED_EMERGENCY)
    return false;
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(write));
  return rights.Allows(v1::PERMISSION_EMERGENCY, Scope::Of(ns.name));
}

// Says why `request` cannot change all clients of `ns` at once. Empty if it can.
absl::StatusOr<std::string> WhyNotAtOnce(Write& write, const Publisher& publisher,
                                         const Namespace& ns, const rpc::Message& request) {
  if (write.clearance().skips_strategy()) return "";
  ASSIGN_OR_RETURN(const std::optional<v1::Strategy> strategy, StrategyOf(write.tx(), ns.name));
  if (!strategy) return "";
  ASSIGN_OR_RETURN(const bool is_watched, publisher.rollouts().is_watched(write.tx(), ns));
  if (!is_watched) return "";

  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(strategy->name()));
  std::string why = absl::StrCat("in ", ns.name.env.str(), ", publishes and promotions go out by ",
                                 Describe(name));
  ASSIGN_OR_RETURN(const bool is_emergency, ClaimsEmergency(write, ns, request));
  if (!is_emergency) return why;
  if (rpc::IsDryRun(request)) return "";
  // Being blocked is what has the call made again, as an emergency with a record of its own.
  return Error(reasons::kApprovalRequired, why);
}

class GradualRelease {
 public:
  GradualRelease(Write& write, const Publisher& publisher, const NamespaceChange& change)
      : write_(write), publisher_(publisher), change_(change) {}

  // `why` is for people: what makes it gradual.
  absl::StatusOr<v1::ReleaseOutcome> Run(const std::string& why) {
    // Making it at once, and taking that back, runs its guards and gives its effects.
    Write trial = write_;
    RETURN_IF_ERROR(DryRun(write_.tx(), [&]() -> absl::Status {
      ASSIGN_OR_RETURN(outcome_, change_.at_once(trial));
      return absl::OkStatus();
    }));
    if (outcome_.changes().ByteSizeLong() == 0) return change_.at_once(write_);
    effects_ = trial.effects();
    // A change request is shown as the change that it ends in.
    if (write_.clearance().kind == Clearance::Kind::kUnderWay) return Preview(why);
    if (change_.is_joint) {
      return Error(reasons::kInvalidField, why, ", and a rollout is for one namespace; publish ",
                   change_.ns.name.target(), " by itself");
    }
    RETURN_IF_ERROR(Start(write_));
    write_.ReplaceEffects(std::move(effects_));
    return std::move(outcome_);
  }

 private:
  absl::StatusOr<v1::ReleaseOutcome> Preview(const std::string& why) {
    Write trial = write_;
    const absl::Status starts = DryRun(write_.tx(), [&] { return Start(trial); });
    // What keeps a strategy from starting now may have passed by the time that it is applied.
    const bool may_pass = absl::IsFailedPrecondition(starts) && change_.gradual == nullptr;
    if (!may_pass) RETURN_IF_ERROR(starts);
    ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome, change_.at_once(write_));
    write_.ReplaceEffects(std::move(effects_));
    outcome.add_warnings(why);
    if (may_pass)
      outcome.add_warnings(absl::StrCat("as things stand, it would fail: ", starts.message()));
    return outcome;
  }

  absl::Status Start(Write& write) {
    ASSIGN_OR_RETURN(GradualChange gradual, change_.on_a_branch(write));
    if (change_.gradual != nullptr) gradual.pace = *change_.gradual;
    ASSIGN_OR_RETURN(const v1::Rollout rollout, publisher_.rollouts().start(write, gradual));
    // Steps that were asked for are part of what is approved. A strategy is the environment's own.
    if (change_.gradual != nullptr) effects_.back().detail = write.effects().back().detail;
    ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(write.tx(), gradual.branch));
    ASSIGN_OR_RETURN(const ReleaseRecord record,
                     FindRelease(write.tx(), branch, branch.current_release));
    *outcome_.mutable_release() = record.release;
    outcome_.set_rollout(rollout.name());
    outcome_.mutable_warnings()->MergeFrom(rollout.warnings());
    return absl::OkStatus();
  }

  Write& write_;
  const Publisher& publisher_;
  const NamespaceChange& change_;
  v1::ReleaseOutcome outcome_;
  std::vector<Effect> effects_;
};

// The branch of the gradual publish that is going out, or null.
const v1::Branch* OwnBranchAmong(const std::vector<v1::Branch>& active) {
  const auto found = std::ranges::find_if(active, [](const v1::Branch& branch) {
    return !branch.rollout().empty() &&
           IsOwnBranch(ResourceName::Parse(branch.name()).value_or(ResourceName()));
  });
  return found == active.end() ? nullptr : &*found;
}

// A namespace's current release, and what promoting one of its branches would make of that.
struct BeforeAndAfterPromotion {
  static absl::StatusOr<BeforeAndAfterPromotion> Of(db::Transaction& tx, const Namespace& parent,
                                                    const Namespace& branch) {
    ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, parent));
    ASSIGN_OR_RETURN(const Draft live, LoadAsDraft(tx, parent, parent.current_release, released));
    ASSIGN_OR_RETURN(const Content overrides, LoadReleased(tx, branch));
    ASSIGN_OR_RETURN(const Draft edits, LoadAsDraft(tx, branch, branch.current_release, overrides));
    return BeforeAndAfterPromotion{live, Promoted(parent, live, edits)};
  }

  Draft live;
  Draft promoted;
};

// A key with a third value has none of the change that is being tried on it. A list or some lines
// that were edited further may still have it.
bool AreOnlyScalarsTried(Format format, const BeforeAndAfterPromotion& change,
                         const Draft& shipped) {
  if (format == Format::kProperties) return true;
  const KeyDiff tried(format, change.live.entries(), change.promoted.entries());
  const auto is_list = [](const Change& key) {
    return key.after != nullptr && absl::StartsWith(ShownValue(*key.after), "[");
  };
  return tried.is_by_key() && std::ranges::none_of(tried.changes(), is_list) &&
         KeyDiff(format, change.live.entries(), shipped.entries()).is_by_key();
}

absl::Status CheckRoomForOwnBranch(db::Transaction& tx, const Namespace& parent) {
  ASSIGN_OR_RETURN(const std::vector<v1::Branch> active, LoadActiveBranches(tx, parent));
  if (const v1::Branch* own = OwnBranchAmong(active))
    return RolloutInProgress("the last publish of " + parent.name.target(), own->rollout());
  return limits::CheckCount("active branches of a namespace", active.size() + 1,
                            limits::kBranchesPerNamespace);
}

// Applies to the stored draft what differs between `from` and `to`, but for keys that it has
// edited.
absl::Status MoveDraft(Write& write, Namespace ns, const Draft& from, const Draft& to) {
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(write.tx(), ns));
  Rebased moved = Rebase(ns.format(), draft, from, to);
  if (Compare(draft.entries(), moved.draft.entries()).empty()) return absl::OkStatus();
  RETURN_IF_ERROR(StoreComposed(write.tx(), ns, moved.draft));
  return SaveDraft(write, ns, draft, moved.draft);
}

// The copies are made by whoever publishes, but the values were written by others.
absl::Status CopyAuthors(db::Transaction& tx, const Namespace& parent, const Draft& originals,
                         const Draft& copies) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE config_values SET author = pair.writer
    FROM unnest($1::bigint[], $2::text[]) pair (copy_id, writer) WHERE id = copy_id)sql";
  ASSIGN_OR_RETURN(const Writers writers, WritersOf(tx, parent, originals.entries(),
                                                    ToVector(copies.entries(), &Entry::key)));
  std::vector<int64_t> ids;
  std::vector<std::string> names;
  for (const Entry* copy : copies.entries()) {
    const auto writer = writers.find(copy->key);
    if (writer == writers.end()) continue;
    ids.push_back(copy->id);
    names.push_back(writer->second);
  }
  return tx.Execute(kSql, {ids, names});
}

}  // namespace

absl::StatusOr<v1::ReleaseOutcome> MakeChange(Write& write, const Publisher& publisher,
                                              const NamespaceChange& change) {
  if (change.gradual != nullptr) {
    if (change.ns.parent != nullptr || change.is_joint) {
      return Error(reasons::kInvalidField,
                   "only the draft of one namespace can be published gradually");
    }
    return GradualRelease(write, publisher, change).Run("it goes out gradually");
  }
  if (change.skips_strategy) return change.at_once(write);
  if (change.ns.parent != nullptr) {
    ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome, change.at_once(write));
    if (outcome.changes().ByteSizeLong() > 0)
      RETURN_IF_ERROR(CheckBranchIsGray(write, publisher, change.ns, change.request));
    return outcome;
  }
  ASSIGN_OR_RETURN(const std::string why,
                   WhyNotAtOnce(write, publisher, change.ns, change.request));
  return why.empty() ? change.at_once(write) : GradualRelease(write, publisher, change).Run(why);
}

absl::Status CheckMayGoAtOnce(Write& write, const Publisher& publisher, const Namespace& ns,
                              const rpc::Message& request) {
  ASSIGN_OR_RETURN(const std::string why, WhyNotAtOnce(write, publisher, ns, request));
  if (why.empty()) return absl::OkStatus();
  return Error(reasons::kRolloutNeeded, why, ", and this call cannot wait for a rollout; ",
               "use `serin publish` or the console");
}

absl::Status CheckCarriesNoTriedChange(db::Transaction& tx, const Namespace& ns,
                                       const Draft& shipped) {
  if (ns.parent != nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<v1::Branch> active, LoadActiveBranches(tx, ns));
  const v1::Branch* own = OwnBranchAmong(active);
  if (own == nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(tx, own->name()));
  ASSIGN_OR_RETURN(const auto change, BeforeAndAfterPromotion::Of(tx, ns, branch));

  const Format format = ns.format();
  const Rebased withdrawn = Rebase(format, shipped, change.promoted, change.live);
  const KeyDiff carried(format, shipped.entries(), withdrawn.draft.entries());
  std::string what = carried.is_only_layout() ? "" : QuoteSome(carried.keys());
  if (what.empty() && !AreOnlyScalarsTried(format, change, shipped)) what = withdrawn.kept_edits;
  if (what.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const ResourceName rollout, ResourceName::Parse(own->rollout()));
  return Error(
      reasons::kRolloutInProgress, "the last publish of ", ns.name.target(), " is held by ",
      Describe(rollout), " (", own->rollout(), "), and this would give its change of ", what,
      " to every client at once; wait until the rollout promotes it, or abort the rollout. ",
      "To publish something else now, first take that change out of the draft");
}

absl::Status CheckBranchIsGray(Write& write, const Publisher& publisher, const Namespace& branch,
                               const rpc::Message& request) {
  const Namespace& parent = branch.root();
  ASSIGN_OR_RETURN(const std::optional<v1::Strategy> strategy, StrategyOf(write.tx(), parent.name));
  if (!strategy) return absl::OkStatus();
  ASSIGN_OR_RETURN(const v1::Branch shown, LoadBranch(write.tx(), branch));
  ASSIGN_OR_RETURN(const bool picks_all,
                   publisher.rollouts().picks_all(write.tx(), branch, shown.rules()));
  if (!picks_all) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string why, WhyNotAtOnce(write, publisher, parent, request));
  if (why.empty()) return absl::OkStatus();
  return Error(reasons::kRolloutNeeded, why, ", and this branch's rules pick every live client");
}

absl::StatusOr<std::string> DescribeGradualPublish(db::Transaction& tx, const Namespace& ns) {
  if (ns.parent != nullptr) return "";
  ASSIGN_OR_RETURN(const std::vector<v1::Branch> active, LoadActiveBranches(tx, ns));
  const v1::Branch* own = OwnBranchAmong(active);
  if (own == nullptr) return "";
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(own->rollout()));
  return absl::StrCat("the last publish of ", ns.name.target(), " is still going out by ",
                      Describe(name), "; abort that to take it back");
}

absl::Status WithdrawFromDraft(Write& write, const Namespace& branch) {
  if (!IsOwnBranch(branch.name)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Namespace parent, LockNamespace(write, branch.root().name));
  ASSIGN_OR_RETURN(const auto change, BeforeAndAfterPromotion::Of(write.tx(), parent, branch));
  return MoveDraft(write, parent, change.promoted, change.live);
}

absl::Status ReleaseOnBranch(Write& write, const Publisher& publisher, Namespace& branch,
                             const Draft& draft, const std::string& message, bool force) {
  ASSIGN_OR_RETURN(const Content released, LoadReleased(write.tx(), branch));
  if (branch.current_release != 0 && Compare(RefsTo(released), draft.entries()).empty())
    return absl::OkStatus();
  const ProposedRelease proposal{.kind = v1::Release::KIND_PUBLISH,
                                 .entries = draft.entries(),
                                 .message = message,
                                 .undo_to = branch.current_release,
                                 .force = force,
                                 .may_lock_out = force};
  RETURN_IF_ERROR(publisher.Release(write, branch, released, proposal).status());
  return SaveLayout(write, branch, draft);
}

absl::StatusOr<GradualChange> BranchFor(Write& write, const Publisher& publisher,
                                        const Namespace& parent, const Draft& wanted,
                                        const std::string& message, bool force) {
  constexpr size_t kUniqueBytes = 4;
  RETURN_IF_ERROR(CheckRoomForOwnBranch(write.tx(), parent));
  const Id id(absl::StrCat(kOwnBranchPrefix, crypto::RandomHex(kUniqueBytes)));
  RETURN_IF_ERROR(InsertBranch(write, parent, id, /*unnamed=*/false));
  ASSIGN_OR_RETURN(Namespace branch, LockNamespace(write, parent.name.WithBranch(id)));

  ASSIGN_OR_RETURN(const Content released, LoadReleased(write.tx(), parent));
  ASSIGN_OR_RETURN(Draft overrides, OverridesBetween(parent.format(), RefsTo(released), wanted));
  RETURN_IF_ERROR(SaveDraft(write, branch, Draft(), overrides));
  if (const Entry* file = TextOf(parent.format(), wanted);
      file != nullptr && AreFileKeys(parent.format(), overrides.entries())) {
    RETURN_IF_ERROR(SavePublishedFile(write, branch, *file));
  }
  RETURN_IF_ERROR(CopyAuthors(write.tx(), parent, wanted, overrides));
  RETURN_IF_ERROR(ReleaseOnBranch(write, publisher, branch, overrides, message, force));
  // A secret equals only its own row, so the draft takes the copies that will be promoted.
  RETURN_IF_ERROR(MoveDraft(write, parent, wanted, Promoted(parent, wanted, overrides)));
  return GradualChange{
      .branch = branch.name, .owns_branch = true, .message = message, .force = force};
}

}  // namespace serin::admin
