#include "admin-service/config/drafts/rebase.h"

#include <utility>

#include "common/base/quote.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/layering.h"
#include "common/model/files/merge.h"

namespace serin::admin {

const Entry* TextOf(Format format, const Draft& draft) {
  const Entry* file = format == Format::kProperties ? nullptr : WholeFileIn(draft.entries());
  return file != nullptr && file->value ? file : nullptr;
}

Rebased Rebase(Format format, const Draft& draft, const Draft& before, const Draft& after) {
  RebasedKeys by_key = RebaseKeys(draft, before, after);
  const EntryRefs entries = by_key.draft.entries();
  // A layer cannot hold both a whole file and keys.
  if (AreFileKeys(format, entries) && WholeFileIn(entries) != nullptr) return {draft, "the file"};
  if (by_key.kept_edits.empty()) return {std::move(by_key.draft)};

  const Entry* base = TextOf(format, before);
  const Entry* ours = TextOf(format, draft);
  const Entry* theirs = TextOf(format, after);
  if (base == nullptr || ours == nullptr || theirs == nullptr) {
    return {std::move(by_key.draft), QuoteSome(by_key.kept_edits)};
  }
  MergedFile merged = MergeFiles(format, *base, *ours, *theirs, MergeSide::kOurs);
  if (merged.file.id <= 0) merged.file.base_release = ours->base_release;
  return {WithEntries(std::move(by_key.draft), {&merged.file}),
          DescribeConflicts(merged.conflicts)};
}

Draft Promoted(const Namespace& ns, Draft parent, const Draft& branch) {
  const Format format = ns.format();
  if (!HasPaths(format)) return PromotedKeys(std::move(parent), branch);
  if (!AreFileKeys(format, branch.entries())) {
    if (!branch.items.empty() && AreFileKeys(format, parent.entries())) parent.items.clear();
    return PromotedKeys(std::move(parent), branch);
  }
  if (ns.is_override() && TextOf(format, parent) == nullptr)
    return PromotedKeys(std::move(parent), branch);
  const Content file = FileOver(format, parent.entries(), branch.entries());
  return WithEntries(std::move(parent), RefsTo(file));
}

}  // namespace serin::admin
