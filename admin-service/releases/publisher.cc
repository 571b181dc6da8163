#include "admin-service/releases/publisher.h"

#include "admin-service/drafts/draft_store.h"
#include "admin-service/drafts/layout_store.h"
#include "admin-service/releases/announce.h"
#include "admin-service/releases/warnings.h"
#include "common/changelog/release_reader.h"
#include "common/model/limits.h"
#include "common/status/error.h"
#include "common/status/macros.h"
#include "common/status/quote.h"

namespace serin::admin {
namespace {

absl::Status NoteHiddenChanges(db::Transaction& tx, const Namespace& parent,
                               const internal::v1::ServedNamespace& served,
                               const std::vector<Change>& changes, v1::ReleaseOutcome& outcome) {
  for (const auto& branch : served.branches()) {
    ASSIGN_OR_RETURN(const Content overrides, changelog::ReadContent(tx, branch.release_uid()));
    const EntryIndex overridden(RefsTo(overrides));
    v1::ReleaseOutcome::Hidden hidden;
    hidden.set_branch(parent.name.WithBranch(Id(branch.id())).str());
    for (const Change& change : changes) {
      if (overridden.Find(change.key()) != nullptr) hidden.add_keys(change.key());
    }
    if (!hidden.keys().empty()) *outcome.add_hidden() = std::move(hidden);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::ReleaseOutcome> Publisher::Release(Write& write, Namespace& ns,
                                                      const Content& released,
                                                      const Proposal& proposal) const {
  RETURN_IF_ERROR(limits::CheckLength("the message", proposal.message, limits::kDescriptionBytes));
  ASSIGN_OR_RETURN(const Content inherited, LoadInherited(write.tx(), ns));
  const EntryRefs served = Overlay(RefsTo(inherited), proposal.entries);
  for (const Guard& guard : guards_) RETURN_IF_ERROR(guard(write, ns, proposal, served));

  v1::ReleaseOutcome outcome;
  *outcome.mutable_changes() =
      KeysOf(Compare(Overlay(RefsTo(inherited), RefsTo(released)), served));
  const std::vector<Change> changes = Compare(RefsTo(released), proposal.entries);
  ASSIGN_OR_RETURN(const auto warnings, WarningsFor(write.tx(), ns, RefsTo(inherited),
                                                    RefsTo(released), proposal.entries));
  outcome.mutable_warnings()->Add(warnings.begin(), warnings.end());

  ASSIGN_OR_RETURN(*outcome.mutable_release(), InsertRelease(write, ns, proposal, changes));
  write.Concerns(ns.name.WithRelease(ns.current_release));
  write.Replaced(changes);
  ASSIGN_OR_RETURN(const internal::v1::ServedNamespace announced, Announce(write, ns));
  if (ns.parent == nullptr) {
    RETURN_IF_ERROR(NoteHiddenChanges(write.tx(), ns, announced, changes, outcome));
  }
  return outcome;
}

absl::Status CarryIntoDraft(Write& write, Namespace& ns, const Draft& before, const Draft& after,
                            v1::ReleaseOutcome& outcome) {
  RETURN_IF_ERROR(SaveLayout(write, ns, after));
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(write.tx(), ns));
  Rebased rebased = Rebase(draft, before, after);
  if (!rebased.kept_edits.empty()) {
    outcome.add_warnings(absl::StrCat("the draft of ", ns.name.target(), " keeps its own edit of ",
                                      QuoteSome(rebased.kept_edits),
                                      ", which the next publish will release"));
  }
  return SaveDraft(write, ns, draft, rebased.draft);
}

absl::Status CheckCurrentRelease(const Namespace& ns, int64_t expected) {
  if (expected == 0 || expected == ns.current_release) return absl::OkStatus();
  return Error(reasons::kStaleRelease, ns.name.target(), " is at release ", ns.current_release,
               ", not ", expected, "; look at its history before you try again");
}

}  // namespace serin::admin
