#include "admin-service/config/branches/promote.h"

#include <map>

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/editor_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/strategies/gradual.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"

namespace serin::admin {
namespace {

// The keys for which promoting would undo something that the parent has published since the branch
// began to override them.
absl::StatusOr<std::vector<std::string>> ConflictingKeys(db::Transaction& tx,
                                                         const Namespace& parent,
                                                         const Content& released,
                                                         const Content& overrides) {
  const EntryIndex now(RefsTo(released));
  std::map<int64_t, EntryRefs> differing_by_base;
  for (const Entry& entry : overrides) {
    const bool agrees = SameValue(now.Find(entry.key), entry.value ? &entry : nullptr);
    if (!agrees && entry.base_release != parent.current_release) {
      differing_by_base[entry.base_release].push_back(&entry);
    }
  }
  std::vector<std::string> keys;
  for (const auto& [base_release, differing] : differing_by_base) {
    ASSIGN_OR_RETURN(const Content base, LoadRelease(tx, parent, base_release));
    const EntryIndex then(RefsTo(base));
    for (const Entry* entry : differing) {
      if (!SameValue(then.Find(entry->key), now.Find(entry->key))) keys.push_back(entry->key);
    }
  }
  return keys;
}

absl::Status WarnOfUnpublishedEdits(db::Transaction& tx, const Namespace& branch,
                                    const Content& overrides, v1::ReleaseOutcome& outcome) {
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(tx, branch));
  const auto keys = ToVector(Compare(RefsTo(overrides), draft.entries()), &Change::key);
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
  ASSIGN_OR_RETURN(const Content overrides, LoadReleased(tx, branch));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, parent));
  ASSIGN_OR_RETURN(const auto conflicts, ConflictingKeys(tx, parent, released, overrides));
  if (conflicts.empty()) return absl::OkStatus();
  return Error(reasons::kPromoteConflict, parent.name.target(), " has changed ",
               QuoteSome(conflicts), " since the branch overrode it; force the promotion to ",
               "let the branch's value win");
}

absl::StatusOr<v1::ReleaseOutcome> Promote(Write& write, const Publisher& publisher,
                                           const Namespace& branch, const std::string& message,
                                           bool force) {
  if (branch.current_release == 0) {
    return Error(reasons::kNothingToPromote, "branch ", branch.name.target(),
                 " has no release; publish it first");
  }
  if (!force) RETURN_IF_ERROR(CheckPromoteConflicts(write.tx(), branch));
  Namespace parent = branch.root();
  ASSIGN_OR_RETURN(const Content overrides, LoadReleased(write.tx(), branch));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(write.tx(), parent));

  ASSIGN_OR_RETURN(const Draft before,
                   LoadAsDraft(write.tx(), parent, parent.current_release, released));
  ASSIGN_OR_RETURN(const Draft promoted,
                   LoadAsDraft(write.tx(), branch, branch.current_release, overrides));
  RETURN_IF_ERROR(EndBranch(write, branch, v1::Branch::STATE_PROMOTED));
  const ProposedRelease proposal{
      .kind = v1::Release::KIND_PROMOTE,
      .entries = Overlay(RefsTo(released), RefsTo(overrides)),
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
  RETURN_IF_ERROR(RebaseStoredDraft(write, parent, before, Promoted(before, promoted), outcome));
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(write.tx(), parent));
  RETURN_IF_ERROR(ForgetEditors(write, parent, Compare(proposal.entries, draft.entries())));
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
  ASSIGN_OR_RETURN(Draft overrides, LoadDraft(write.tx(), branch));
  std::erase_if(overrides.items, [](const Item& item) { return !item.entry.value; });
  if (!request.keep_branch()) RETURN_IF_ERROR(EndBranch(write, branch, v1::Branch::STATE_PROMOTED));
  const Draft merged = Promoted(before, overrides);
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
  ASSIGN_OR_RETURN(Draft overrides, LoadDraft(write.tx(), branch));
  std::erase_if(overrides.items, [](const Item& item) { return !item.entry.value; });
  if (request.keep_branch()) {
    ASSIGN_OR_RETURN(const Draft before, LoadDraft(write.tx(), branch.root()));
    return BranchFor(write, publisher, branch.root(), Promoted(before, overrides),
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
  const Rebased undone = Rebase(now, /*before=*/promoted, /*after=*/unpromoted);

  v1::ReleaseOutcome outcome;
  outcome.set_unchanged(Compare(now.entries(), undone.draft.entries()).empty());
  if (!outcome.unchanged()) {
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
    outcome.add_warnings(absl::StrCat(QuoteSome(undone.kept_edits),
                                      " has been published since, and stays as it is"));
  }
  return outcome;
}

}  // namespace serin::admin
