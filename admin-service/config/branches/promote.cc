#include "admin-service/config/branches/promote.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/promotion.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/editor_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/rebase.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/strategies/gradual.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/file_keys.h"

namespace serin::admin {
namespace {

absl::StatusOr<Draft> LoadReleasedDraft(db::Transaction& tx, const Namespace& ns) {
  ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, ns));
  return LoadAsDraft(tx, ns, ns.current_release, released);
}

absl::Status RefuseConflicts(const Namespace& parent, const Promotion& promotion) {
  if (promotion.conflicts.empty()) return absl::OkStatus();
  return Error(reasons::kPromoteConflict, parent.name.target(), " has changed ",
               promotion.conflicts,
               " since the branch overrode it; force the promotion to let the branch's value win");
}

// A gradual publish's branch has the file's keys, but not its comments, which belong to it too.
absl::Status TakePublishedComments(db::Transaction& tx, const Namespace& branch, Draft& promoted) {
  const Format format = branch.format();
  const Entry* made = TextOf(format, promoted);
  if (made == nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Content published, LoadPublishedFile(tx, branch));
  if (published.empty()) return absl::OkStatus();
  const Entry* written = &published.front();
  const absl::StatusOr<FileKeys> ours = FileKeys::Of(format, written);
  const absl::StatusOr<FileKeys> theirs = FileKeys::Of(format, made);
  const bool means_the_same =
      ours.ok() && theirs.ok() && written->secret_paths == made->secret_paths &&
      SameDocuments(ours->shown().documents, theirs->shown().documents, format);
  if (means_the_same) promoted = WithEntries(promoted, {written});
  return absl::OkStatus();
}

// Apollo's merge leaves a branch's deletions out. Those in a file are part of its text.
absl::StatusOr<Draft> LoadOverridesToMerge(db::Transaction& tx, const Namespace& branch) {
  ASSIGN_OR_RETURN(Draft overrides, LoadDraft(tx, branch));
  if (AreFileKeys(branch.format(), overrides.entries())) return overrides;
  std::erase_if(overrides.items, [](const Item& item) { return !item.entry.value; });
  return overrides;
}

absl::Status WarnOfUnpublishedEdits(db::Transaction& tx, const Namespace& branch,
                                    const Draft& overrides, v1::ReleaseOutcome& outcome) {
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(tx, branch));
  const auto keys = KeyDiff(branch.format(), overrides.entries(), draft.entries()).keys();
  if (!keys.empty()) {
    outcome.add_warnings(absl::StrCat("the branch's unpublished edit of ", QuoteSome(keys),
                                      " is not promoted; it stays in the draft of ",
                                      branch.name.target()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckPromoteConflicts(db::Transaction& tx, const Namespace& branch) {
  const Namespace& parent = branch.root();
  ASSIGN_OR_RETURN(const Draft overrides, LoadReleasedDraft(tx, branch));
  ASSIGN_OR_RETURN(const Draft released, LoadReleasedDraft(tx, parent));
  ASSIGN_OR_RETURN(const Promotion promotion, PlanPromotion(tx, parent, released, overrides));
  return RefuseConflicts(parent, promotion);
}

absl::StatusOr<v1::ReleaseOutcome> Promote(Write& write, const Publisher& publisher,
                                           const Namespace& branch, const std::string& message,
                                           bool force) {
  if (branch.current_release == 0) {
    return Error(reasons::kNothingToPromote, "branch ", branch.name.target(),
                 " has no release; publish it first");
  }
  db::Transaction& tx = write.tx();
  Namespace parent = branch.root();
  ASSIGN_OR_RETURN(const Draft overrides, LoadReleasedDraft(tx, branch));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, parent));
  ASSIGN_OR_RETURN(const Draft before, LoadAsDraft(tx, parent, parent.current_release, released));
  ASSIGN_OR_RETURN(Promotion promotion, PlanPromotion(tx, parent, before, overrides));
  if (!force) RETURN_IF_ERROR(RefuseConflicts(parent, promotion));
  RETURN_IF_ERROR(TakePublishedComments(tx, branch, promotion.draft));
  RETURN_IF_ERROR(StoreComposed(tx, parent, promotion.draft));
  RETURN_IF_ERROR(EndBranch(write, branch, v1::Branch::STATE_PROMOTED));
  const ProposedRelease proposal{
      .kind = v1::Release::KIND_PROMOTE,
      .entries = promotion.draft.entries(),
      .message = message,
      .source = branch.name.WithRelease(branch.current_release).str(),
      .undo_to = parent.current_release,
      // The guard against drastic changes has seen it as the branch's release.
      .force = true,
      // A canary cannot turn back once it is being ratified. A rollout was
      // checked at its start, and no client without a key may fail it later.
      .may_lock_out = force || !write.actor().workload.empty() || !write.actor().rollout.empty()};
  ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome,
                   publisher.Release(write, parent, released, proposal));
  RETURN_IF_ERROR(RebaseStoredDraft(write, parent, before, promotion.draft, outcome));
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(write.tx(), parent));
  RETURN_IF_ERROR(ForgetEditors(write, parent, proposal.entries, draft.entries()));
  RETURN_IF_ERROR(WarnOfUnpublishedEdits(write.tx(), branch, overrides, outcome));
  return outcome;
}

absl::StatusOr<v1::ReleaseOutcome> Merge(Write& write, const Publisher& publisher,
                                         const Namespace& branch,
                                         const v1::MergeBranchRequest& request) {
  Namespace parent = branch.root();
  ASSIGN_OR_RETURN(const Content released, LoadReleased(write.tx(), parent));
  ASSIGN_OR_RETURN(const Draft before, LoadDraft(write.tx(), parent));
  if (!Compare(RefsTo(released), before.entries()).empty()) {
    return Error(reasons::kUnpublishedChanges, parent.name.target(),
                 " has unpublished changes; publish or discard them first");
  }
  ASSIGN_OR_RETURN(const Draft overrides, LoadOverridesToMerge(write.tx(), branch));
  if (!request.keep_branch()) RETURN_IF_ERROR(EndBranch(write, branch, v1::Branch::STATE_PROMOTED));
  RETURN_IF_ERROR(CheckTakesKeys(parent, before, overrides));
  Draft merged = Promoted(parent, before, overrides);
  RETURN_IF_ERROR(StoreComposed(write.tx(), parent, merged));
  const ProposedRelease proposal{.kind = v1::Release::KIND_PROMOTE,
                                 .entries = merged.entries(),
                                 .message = request.message(),
                                 .source = branch.name.str(),
                                 .undo_to = parent.current_release,
                                 .force = request.force(),
                                 .may_lock_out = request.force()};
  ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome,
                   publisher.Release(write, parent, released, proposal));
  RETURN_IF_ERROR(RebaseStoredDraft(write, parent, before, merged, outcome));
  return outcome;
}

absl::StatusOr<GradualChange> PrepareMerge(Write& write, const Publisher& publisher,
                                           Namespace branch,
                                           const v1::MergeBranchRequest& request) {
  ASSIGN_OR_RETURN(const Draft overrides, LoadOverridesToMerge(write.tx(), branch));
  if (request.keep_branch()) {
    ASSIGN_OR_RETURN(const Draft before, LoadDraft(write.tx(), branch.root()));
    return BranchFor(write, publisher, branch.root(), Promoted(branch.root(), before, overrides),
                     request.message(), request.force());
  }
  RETURN_IF_ERROR(
      ReleaseOnBranch(write, publisher, branch, overrides, request.message(), request.force()));
  // In a merge, the branch's values win over whatever the parent has published.
  return GradualChange{.branch = branch.name, .message = request.message(), .force = true};
}

absl::StatusOr<v1::ReleaseOutcome> UndoPromotion(Write& write, const Publisher& publisher,
                                                 Namespace& parent, int64_t promotion,
                                                 const std::string& message, bool keeps_draft) {
  db::Transaction& tx = write.tx();
  if (promotion == 1) {
    return Error(reasons::kNoEarlierRelease, "release 1 of ", parent.name.target(),
                 " has none before it to go back to");
  }
  const auto as_draft = [&](int64_t number) -> absl::StatusOr<Draft> {
    ASSIGN_OR_RETURN(const Content content, LoadRelease(tx, parent, number));
    return LoadAsDraft(tx, parent, number, content);
  };
  ASSIGN_OR_RETURN(const ReleaseRecord earlier, FindRelease(tx, parent, promotion - 1));
  ASSIGN_OR_RETURN(const Draft unpromoted, as_draft(promotion - 1));
  ASSIGN_OR_RETURN(const Draft promoted, as_draft(promotion));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, parent));
  ASSIGN_OR_RETURN(const Draft now, LoadAsDraft(tx, parent, parent.current_release, released));
  Rebased undone = Rebase(parent.format(), now, /*before=*/promoted, /*after=*/unpromoted);

  v1::ReleaseOutcome outcome;
  outcome.set_unchanged(Compare(now.entries(), undone.draft.entries()).empty());
  if (!outcome.unchanged()) {
    RETURN_IF_ERROR(StoreComposed(tx, parent, undone.draft));
    const bool is_latest = parent.current_release == promotion;
    ASSIGN_OR_RETURN(
        outcome, publisher.Release(write, parent, released,
                                   {.kind = v1::Release::KIND_ROLLBACK,
                                    .entries = undone.draft.entries(),
                                    .message = message,
                                    .source = is_latest ? earlier.release.name() : "",
                                    .undo_to = is_latest ? earlier.undo_to : parent.current_release,
                                    .force = true,
                                    .may_lock_out = true,
                                    .is_revert = true}));
    RETURN_IF_ERROR(keeps_draft ? SaveLayout(write, parent, undone.draft)
                                : RebaseStoredDraft(write, parent, now, undone.draft, outcome));
  }
  if (!undone.kept_edits.empty()) {
    outcome.add_warnings(
        absl::StrCat(undone.kept_edits, " has been published since, and stays as it is"));
  }
  return outcome;
}

}  // namespace serin::admin
