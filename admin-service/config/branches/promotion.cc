#include "admin-service/config/branches/promotion.h"

#include <map>
#include <utility>
#include <vector>

#include "admin-service/config/drafts/rebase.h"
#include "admin-service/config/releases/release_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/layering.h"
#include "common/model/files/merge.h"

namespace serin::admin {
namespace {

absl::StatusOr<std::vector<std::string>> ConflictingKeys(db::Transaction& tx,
                                                         const Namespace& parent,
                                                         const EntryRefs& released,
                                                         const EntryRefs& overrides,
                                                         const EntryRefs& promoted) {
  const Format format = parent.format();
  const KeySet changing(format, KeysThatDiffer(format, released, promoted));
  std::map<int64_t, std::vector<std::string>> changing_by_base;
  for (const Entry* entry : overrides) {
    if (entry->base_release != parent.current_release && changing.Meets(entry->key))
      changing_by_base[entry->base_release].push_back(entry->key);
  }
  std::vector<std::string> conflicts;
  for (const auto& [base_release, keys] : changing_by_base) {
    ASSIGN_OR_RETURN(const Content base, LoadRelease(tx, parent, base_release));
    const KeySet published(format, KeysThatDiffer(format, RefsTo(base), released));
    for (const std::string& key : keys) {
      if (published.Meets(key)) conflicts.push_back(key);
    }
  }
  return conflicts;
}

}  // namespace

absl::Status CheckTakesKeys(const Namespace& parent, const Draft& released,
                            const Draft& overrides) {
  const Entry* file = TextOf(parent.format(), released);
  if (file == nullptr || !AreFileKeys(parent.format(), overrides.entries()))
    return absl::OkStatus();
  const absl::StatusOr<Outline::Ref> outline = Outline::Of(parent.format(), *file->value);
  if (outline.ok() && (*outline)->has_keys) return absl::OkStatus();
  return Error(reasons::kInvalidField, "the file of ", parent.name.target(),
               " is no longer a mapping, so it cannot take the branch's keys");
}

absl::StatusOr<Promotion> PlanPromotion(db::Transaction& tx, const Namespace& parent,
                                        const Draft& released, const Draft& overrides) {
  const Format format = parent.format();
  RETURN_IF_ERROR(CheckTakesKeys(parent, released, overrides));
  Draft promoted = Promoted(parent, released, overrides);
  const Entry* ours = TextOf(format, released);
  const Entry* theirs = TextOf(format, overrides);
  if (ours != nullptr && theirs != nullptr && theirs->base_release != parent.current_release) {
    ASSIGN_OR_RETURN(const Content then, LoadRelease(tx, parent, theirs->base_release));
    if (const Entry* base = WholeFileIn(RefsTo(then))) {
      const MergedFile merged = MergeFiles(format, *base, *ours, *theirs, MergeSide::kTheirs);
      return Promotion{WithEntries(std::move(promoted), {&merged.file}),
                       DescribeConflicts(merged.conflicts)};
    }
  }
  ASSIGN_OR_RETURN(const auto conflicts, ConflictingKeys(tx, parent, released.entries(),
                                                         overrides.entries(), promoted.entries()));
  std::string described = conflicts.empty() ? "" : QuoteSome(conflicts);
  if (ours != nullptr && AreFileKeys(format, overrides.entries()) &&
      !ApplyKeys(format, ours, overrides.entries()).ok()) {
    absl::StrAppend(
        &described, described.empty() ? "" : " and ",
        "the file's anchors or layout (so that it would be written afresh, without comments)");
  }
  return Promotion{std::move(promoted), std::move(described)};
}

absl::StatusOr<Draft> OverridesBetween(Format format, const EntryRefs& released,
                                       const Draft& wanted) {
  const Entry* old_file = HasPaths(format) ? WholeFileIn(released) : nullptr;
  const Entry* new_file = HasPaths(format) ? TextOf(format, wanted) : nullptr;
  if (old_file != nullptr && AreFileKeys(format, wanted.entries())) {
    return Error(reasons::kInvalidField,
                 "no branch can take a whole file to keys; publish the split by itself, while it "
                 "changes no value");
  }
  if (old_file != nullptr && new_file != nullptr) {
    const absl::StatusOr<Content> keys = KeysBetween(format, old_file, *new_file);
    if (keys.ok() && !keys->empty()) return WithEntries({}, RefsTo(*keys));
  }
  const EntryIndex before(released);
  const EntryIndex after(wanted.entries());
  Draft overrides;
  for (const Item& item : wanted.items) {
    if (SameValue(before.Find(item.entry.key), &item.entry)) continue;
    Entry& copy = overrides.items.emplace_back(item).entry;
    copy.id = copy.base_release = 0;
  }
  // A whole file hides all keys.
  for (const Entry* entry : new_file == nullptr ? released : EntryRefs()) {
    if (after.Find(entry->key) == nullptr)
      overrides.items.push_back({.entry = {.key = entry->key}});
  }
  return overrides;
}

}  // namespace serin::admin
