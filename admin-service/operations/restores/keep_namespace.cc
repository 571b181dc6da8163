#include "admin-service/operations/restores/keep_namespace.h"

#include <algorithm>
#include <set>

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/narrowing.h"
#include "admin-service/config/branches/unnamed.h"
#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/releases/announce.h"
#include "admin-service/config/releases/publisher.h"
#include "admin-service/operations/restores/pause.h"
#include "admin-service/secrets/apply_marks.h"
#include "admin-service/secrets/mark_store.h"
#include "common/base/macros.h"
#include "common/model/files/outline.h"
#include "common/model/files/secret_paths.h"

namespace serin::admin::restores {
namespace {

using LostBranch = internal::v1::ServedNamespace::Branch;

// An edit that the draft had at the time of the backup may have been published and replaced since.
absl::Status ForceIntoDraft(Write& write, Namespace& ns, const std::vector<Change>& changes) {
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(write.tx(), ns));
  absl::flat_hash_set<absl::string_view> changed;
  for (const Change& change : changes) changed.insert(change.key());
  EntryRefs entries = draft.entries();
  std::erase_if(entries, [&changed](const Entry* entry) { return changed.contains(entry->key); });
  for (const Change& change : changes) {
    if (change.after != nullptr) entries.push_back(change.after);
  }
  Draft next = WithEntries(draft, entries);
  return SaveDraft(write, ns, draft, next);
}

// Uses the rows of `released` where they have the same text. A lost release's ids mean nothing
// here.
absl::StatusOr<Content> StoreValues(Write& write, const Namespace& ns, const Content& released,
                                    Content content) {
  const EntryIndex stored(RefsTo(released));
  std::vector<Entry*> unknown;
  for (Entry& entry : content) {
    const Entry* same = stored.Find(entry.key);
    if (same != nullptr && same->value == entry.value) {
      entry = *same;
    } else {
      entry.base_release = ns.parent == nullptr ? 0 : ns.parent->current_release;
      unknown.push_back(&entry);
    }
  }
  RETURN_IF_ERROR(InsertValues(write, ns, unknown));
  return content;
}

// The marks that the secrets in `entry` need, and that are not among `marks`.
std::set<std::string> MarksLacking(const SecretMarks& marks, const Entry& entry) {
  if (!entry.secret || marks.hides_the_file()) return {};
  if (entry.is_wholly_secret() && HasPaths(marks.format())) return {std::string(kContentKey)};
  if (entry.is_wholly_secret() && !marks.Covers(entry.key)) return {entry.key};
  std::set<std::string> lacking;
  for (const auto& [path, stamp] : entry.secret_paths) {
    if (!marks.Covers(path)) lacking.insert(path);
  }
  return lacking;
}

// Those of `marks` that cover a value which `entry` has in plain text.
std::set<std::string> MarksInVain(const SecretMarks& marks, const Entry& entry) {
  if (!HasMarkedValue(marks, entry, /*secret=*/false)) return {};
  std::set<std::string> in_vain;
  const auto add = [&](const std::string& key) {
    for (std::string& mark : marks.Over(key)) in_vain.insert(std::move(mark));
  };
  if (marks.hides_the_file()) in_vain.emplace(kContentKey);
  if (!HasPaths(marks.format())) {
    add(entry.key);
  } else if (const auto outline = Outline::Of(marks.format(), *entry.value); outline.ok()) {
    (*outline)->VisitScalars([&](const Outline::Scalar& scalar) {
      if (!scalar.tree.is_null() && !entry.secret_paths.contains(scalar.path)) add(scalar.path);
    });
  }
  return in_vain;
}

class NamespaceKeeper {
 public:
  NamespaceKeeper(Write& write, Namespace ns, const LostNamespace& lost, int64_t spared_draft,
                  std::vector<std::string>& warnings)
      : write_(write),
        ns_(std::move(ns)),
        lost_(lost),
        spared_draft_(spared_draft),
        warnings_(warnings) {}

  absl::Status Run() {
    RETURN_IF_ERROR(KeepMarks());
    RETURN_IF_ERROR(KeepReaders());
    RETURN_IF_ERROR(KeepRelease(ns_, lost_.served.release_uid()));
    RETURN_IF_ERROR(EndOtherBranches());
    for (const LostBranch& branch : lost_.served.branches()) RETURN_IF_ERROR(KeepBranch(branch));
    return Announce(write_, ns_).status();
  }

 private:
  db::Transaction& tx() { return write_.tx(); }

  absl::Status KeepMarks() {
    ASSIGN_OR_RETURN(const std::vector<std::string> marked, SecretKeysOf(tx(), ns_));
    const SecretMarks marks(ns_.format(), marked);
    std::set<std::string> added;
    std::set<std::string> removed;
    for (const auto& [uid, release] : lost_.releases) {
      for (const Entry& entry : release.content) {
        added.merge(MarksLacking(marks, entry));
        removed.merge(MarksInVain(marks, entry));
      }
    }
    if (added.empty() && removed.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(InsertMarks(write_, ns_, {added.begin(), added.end()}));
    // An override cannot take away the public namespace's marks, which are settled with that.
    const absl::Status unmarked = RemoveMarks(write_, ns_, {removed.begin(), removed.end()});
    if (!absl::IsNotFound(unmarked)) RETURN_IF_ERROR(unmarked);
    added.merge(removed);
    secrets::Masker hidden;
    return ApplyMarks(write_, ns_, {added.begin(), added.end()}, hidden);
  }

  // An entry says who else has the secrets only if there are any.
  absl::Status KeepReaders() {
    constexpr absl::string_view kSql = R"sql(
      WITH readers AS (SELECT id FROM apps WHERE name_key = ANY($3)), unshared AS (
        DELETE FROM secret_readers
        WHERE definition_id = $1 AND environment_id = $2 AND app_id NOT IN (SELECT id FROM readers)
      )
      INSERT INTO secret_readers SELECT $1, $2, id FROM readers ON CONFLICT DO NOTHING)sql";
    const internal::v1::ServedNamespace& served = lost_.served;
    if (served.secrecy().empty()) return absl::OkStatus();
    if (served.whole_releases()) RETURN_IF_ERROR(EndPartialReleases(write_, ns_).status());
    if (ns_.is_override()) return absl::OkStatus();
    const std::vector<std::string> readers(served.secret_readers().begin(),
                                           served.secret_readers().end());
    return tx().Execute(kSql, {ns_.definition_id, ns_.environment_id, readers});
  }

  absl::Status KeepRelease(Namespace& ns, const std::string& uid) {
    if (uid == ns.current_release_uid || (uid.empty() && ns.current_release == 0))
      return absl::OkStatus();
    const changelog::StoredRelease& lost = lost_.release(uid);
    ASSIGN_OR_RETURN(const Content released, LoadReleased(tx(), ns));
    ASSIGN_OR_RETURN(const Draft before, LoadAsDraft(tx(), ns, ns.current_release, released));
    ASSIGN_OR_RETURN(const Content content, StoreValues(write_, ns, released, lost.content));
    RETURN_IF_ERROR(Publisher::Backfill(
        write_, ns,
        {.kind = v1::Release::KIND_PUBLISH,
         .entries = RefsTo(content),
         .message = absl::StrCat("Kept after a restore: config replicas served this as release ",
                                 lost.number),
         .undo_to = lost.number == 1 ? 0 : kUnknownRelease}));
    RETURN_IF_ERROR(SaveLayout(write_, ns, WithEntries(before, RefsTo(content))));
    const std::vector<Change> changes = Compare(RefsTo(released), RefsTo(content));
    write_.AuditReplacedValues(changes);
    return ns.id == spared_draft_ ? absl::OkStatus() : ForceIntoDraft(write_, ns, changes);
  }

  absl::Status DropRollout(const Namespace& branch) {
    ASSIGN_OR_RETURN(std::string warning, DropRolloutOf(write_, branch));
    if (!warning.empty()) warnings_.push_back(std::move(warning));
    return absl::OkStatus();
  }

  // A branch that has no release, and is in no served one's way, is only a draft and stays.
  absl::Status EndOtherBranches() {
    ASSIGN_OR_RETURN(const std::vector<v1::Branch> active, LoadActiveBranches(tx(), ns_));
    for (const v1::Branch& shown : active) {
      ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(tx(), shown.name()));
      ASSIGN_OR_RETURN(const std::string salt, SaltOf(tx(), branch));
      const auto& served = lost_.served.branches();
      const auto is_same = [&](const LostBranch& other) { return other.salt() == salt; };
      const auto takes_its_place = [&](const LostBranch& other) {
        return Id(other.id()) == branch.name.branch ||
               (shown.unnamed() && LooksUnnamed(Id(other.id())));
      };
      if (std::ranges::any_of(served, is_same)) continue;
      if (branch.current_release == 0 && std::ranges::none_of(served, takes_its_place)) continue;
      RETURN_IF_ERROR(DropRollout(branch));
      RETURN_IF_ERROR(EndBranch(write_, branch, v1::Branch::STATE_ABANDONED));
    }
    return absl::OkStatus();
  }

  absl::Status KeepBranch(const LostBranch& lost) {
    ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kBranch, lost.id()));
    absl::StatusOr<Namespace> branch = FindNamespace(tx(), ns_.name.WithBranch(id));
    if (absl::IsNotFound(branch.status()) || (branch.ok() && branch->ended)) {
      RETURN_IF_ERROR(InsertBranch(write_, ns_, id, LooksUnnamed(id), lost.salt()));
      branch = FindNamespace(tx(), ns_.name.WithBranch(id));
    }
    RETURN_IF_ERROR(branch.status());
    // A rollout only ever widens its branch's rules, unless it is taken back.
    ASSIGN_OR_RETURN(const v1::Branch stored, LoadBranch(tx(), *branch));
    const bool keeps_rollout = !branch->rollout.empty() &&
                               branch->current_release_uid == lost.release_uid() &&
                               (lost.in_rollout() || !branch->workload.empty()) &&
                               PicksNoMore(stored.rules(), lost.rules());
    if (!keeps_rollout) RETURN_IF_ERROR(DropRollout(*branch));
    if (lost.in_rollout() && !keeps_rollout && !lost.rules().empty()) {
      warnings_.push_back(absl::StrCat(
          branch->name.target(),
          " keeps its clients, but no rollout watches it; promote it, abandon it or start one"));
    }
    RETURN_IF_ERROR(KeepRelease(*branch, lost.release_uid()));
    return SaveRules(write_, *branch, lost.rules());
  }

  Write& write_;
  Namespace ns_;
  const LostNamespace& lost_;
  const int64_t spared_draft_;
  std::vector<std::string>& warnings_;
};

}  // namespace

absl::Status KeepNamespace(Write& write, Namespace ns, const LostNamespace& lost,
                           std::vector<std::string>& warnings) {
  return NamespaceKeeper(write, std::move(ns), lost, /*spared_draft=*/0, warnings).Run();
}

absl::Status KeepIfLost(Write& write, const Namespace& ns, int64_t spared_draft) {
  ASSIGN_OR_RETURN(const auto lost, LostNamespace::Find(write.tx(), ns.environment_id, ns.name));
  if (!lost) return absl::OkStatus();
  return KeepInOwnWrite(write.tx(), write.actor(), ns.name, [&](Write& keeping, Catalog&) {
    std::vector<std::string> warnings;
    return NamespaceKeeper(keeping, ns, *lost, spared_draft, warnings).Run();
  });
}

}  // namespace serin::admin::restores
