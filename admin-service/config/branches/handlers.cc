#include "admin-service/config/handlers.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/change_rules.h"
#include "admin-service/config/branches/promote.h"
#include "admin-service/config/branches/unnamed.h"
#include "admin-service/config/releases/announce.h"
#include "admin-service/config/strategies/gradual.h"
#include "admin-service/core/conventions.h"
#include "common/base/error.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

absl::StatusOr<Namespace> LockBranch(Write& write, const std::string& text) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kBranch}));
  return LockNamespace(write, name);
}

absl::Status CheckRoomForBranch(db::Transaction& tx, const Namespace& parent, const Id& id) {
  ASSIGN_OR_RETURN(const std::vector<v1::Branch> active, LoadActiveBranches(tx, parent));
  for (const v1::Branch& branch : active) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(branch.name()));
    if (name.branch == id || (branch.unnamed() && id == GrayBranch())) {
      return Error(reasons::kBranchExists, "namespace already has branch ", name.branch.str(),
                   "; promote or abandon it, or give the new one a name of its own");
    }
  }
  // A rollout that has promoted its branch still refers to it by name.
  const absl::StatusOr<Namespace> namesake = FindNamespace(tx, parent.name.WithBranch(id));
  if (namesake.ok() && !namesake->rollout.empty()) {
    return RolloutInProgress(namesake->name.target(), namesake->rollout);
  }
  return limits::CheckCount("active branches of a namespace", active.size() + 1,
                            limits::kBranchesPerNamespace);
}

absl::StatusOr<v1::Branch> CreateBranch(Write& write, const v1::CreateBranchRequest& request) {
  Id id = GrayBranch();
  if (!request.branch_id().empty()) {
    ASSIGN_OR_RETURN(id, Id::Parse(IdKind::kBranch, request.branch_id()));
  }
  ASSIGN_OR_RETURN(const Namespace parent, LockNamespace(write, request.parent()));
  if (parent.parent != nullptr)
    return Error(reasons::kInvalidName, "a branch cannot have a branch");
  RETURN_IF_ERROR(CheckRoomForBranch(write.tx(), parent, id));
  const bool unnamed = id == GrayBranch();
  if (unnamed) id = UniqueBranchId();
  RETURN_IF_ERROR(InsertBranch(write, parent, id, unnamed));
  ASSIGN_OR_RETURN(const Namespace branch, LockNamespace(write, parent.name.WithBranch(id)));
  return LoadBranch(write.tx(), branch);
}

absl::StatusOr<v1::Branch> GetBranch(Read& read, const v1::GetBranchRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kBranch}));
  ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(read.tx(), name));
  return LoadBranch(read.tx(), branch);
}

absl::StatusOr<v1::ListBranchesResponse> ListBranches(Read& read,
                                                      const v1::ListBranchesRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.parent(), {NameKind::kNamespace}));
  ASSIGN_OR_RETURN(const Namespace parent, FindNamespace(read.tx(), name));
  return ListBranchPage(read.tx(), parent, request);
}

absl::StatusOr<v1::Branch> SetBranchRules(Write& write, const v1::SetBranchRulesRequest& request,
                                          const Publisher& publisher) {
  ASSIGN_OR_RETURN(const Namespace branch, LockBranch(write, request.name()));
  ASSIGN_OR_RETURN(const v1::Branch before, LoadBranch(write.tx(), branch));
  RETURN_IF_ERROR(CheckEtag(request.etag(), before.etag(), "branch " + branch.name.target()));
  RETURN_IF_ERROR(ChangeRules(write, branch, request.rules()));
  if (!write.effects().empty()) {
    RETURN_IF_ERROR(CheckBranchIsGray(write, publisher, branch, request));
    ASSIGN_OR_RETURN(const internal::v1::ServedNamespace announced, Announce(write, branch));
    RETURN_IF_ERROR(
        publisher.CheckLockout(write.tx(), branch, announced, request.force()).status());
  }
  return LoadBranch(write.tx(), branch);
}

absl::StatusOr<v1::ReleaseOutcome> PromoteBranch(Write& write,
                                                 const v1::PromoteBranchRequest& request,
                                                 const Publisher& publisher) {
  ASSIGN_OR_RETURN(const Namespace branch, LockBranch(write, request.name()));
  RETURN_IF_ERROR(CheckCurrentRelease(branch, request.branch_release()));
  const auto at_once = [&](Write& in) {
    return Promote(in, publisher, branch, request.message(), request.force());
  };
  const auto on_a_branch = [&](Write& /*in*/) -> absl::StatusOr<GradualChange> {
    return GradualChange{
        .branch = branch.name, .message = request.message(), .force = request.force()};
  };
  return MakeChange(
      write, publisher,
      {.ns = branch.root(), .request = request, .at_once = at_once, .on_a_branch = on_a_branch});
}

absl::StatusOr<v1::ReleaseOutcome> MergeBranch(Write& write, const v1::MergeBranchRequest& request,
                                               const Publisher& publisher) {
  ASSIGN_OR_RETURN(const Namespace branch, LockBranch(write, request.name()));
  RETURN_IF_ERROR(
      CheckEtag(request.etag(), branch.draft_etag, "the draft of " + branch.name.target()));
  const auto at_once = [&](Write& in) { return Merge(in, publisher, branch, request); };
  const auto on_a_branch = [&](Write& in) { return PrepareMerge(in, publisher, branch, request); };
  return MakeChange(
      write, publisher,
      {.ns = branch.root(), .request = request, .at_once = at_once, .on_a_branch = on_a_branch});
}

absl::StatusOr<v1::Branch> AbandonBranch(Write& write, const v1::AbandonBranchRequest& request,
                                         const Publisher& publisher) {
  // After a restore, only the replicas may have the branch.
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kBranch}));
  ASSIGN_OR_RETURN(const Namespace parent, LockNamespace(write, name.Namespace()));
  RETURN_IF_ERROR(publisher.KeepLost(write, parent));
  ASSIGN_OR_RETURN(const Namespace branch, LockBranch(write, request.name()));
  RETURN_IF_ERROR(EndBranch(write, branch, v1::Branch::STATE_ABANDONED));
  write.Exempt(Exemption::kNarrow, branch.root().name);
  RETURN_IF_ERROR(Announce(write, branch).status());
  return LoadBranch(write.tx(), branch);
}

}  // namespace

void AddBranchHandlers(Router& router, const Publisher& publisher) {
  router.AddAll(CreateBranch, GetBranch, ListBranches);
  router.Add(SetBranchRules, publisher);
  router.Add(PromoteBranch, publisher);
  router.Add(MergeBranch, publisher);
  router.Add(AbandonBranch, publisher);
}

}  // namespace serin::admin
