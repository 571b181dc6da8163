#include "common/model/content.h"

#include <algorithm>
#include <iterator>

#include "absl/container/flat_hash_set.h"

#include "common/base/to_vector.h"

namespace serin {
namespace {

// Indexes only `over`, which is the smaller as a rule.
EntryRefs Replacing(const EntryRefs& base, const EntryRefs& over) {
  const EntryIndex in_over(over);
  absl::flat_hash_set<const Entry*> placed;
  EntryRefs merged = base;
  for (const Entry*& entry : merged) {
    if (const Entry* replacement = in_over.Find(entry->key)) placed.insert(entry = replacement);
  }
  std::ranges::copy_if(over, std::back_inserter(merged),
                       [&placed](const Entry* entry) { return !placed.contains(entry); });
  return merged;
}

}  // namespace

EntryRefs RefsTo(const Content& content) {
  return ToVector(content, [](const Entry& entry) { return &entry; });
}

Content CopyOf(const EntryRefs& entries) {
  return ToVector(entries, [](const Entry* entry) { return *entry; });
}

EntryIndex::EntryIndex(const EntryRefs& entries) {
  entries_.reserve(entries.size());
  for (const Entry* entry : entries) entries_.emplace(entry->key, entry);
}

const Entry* EntryIndex::Find(absl::string_view key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : found->second;
}

bool SameValue(const Entry* a, const Entry* b) {
  if (a == nullptr || b == nullptr || a == b) return a == b;
  // A secret equals only its own stored row. Otherwise whatever follows from a comparison would
  // tell an editor whether a guess is right.
  if ((a->is_wholly_secret() || b->is_wholly_secret()) && a->id != b->id) return false;
  return a->secret_paths == b->secret_paths && a->value == b->value;
}

EntryRefs Overlay(const EntryRefs& base, const EntryRefs& over) {
  if (over.empty()) return base;
  EntryRefs merged = base.empty() ? over : Replacing(base, over);
  std::erase_if(merged, [](const Entry* entry) { return !entry->value.has_value(); });
  return merged;
}

std::vector<Change> Compare(const EntryRefs& before, const EntryRefs& after) {
  // Usually all but a few keys are unchanged and in the same position, and need no index.
  const auto is_same = [](const Entry* a, const Entry* b) {
    return a->key == b->key && SameValue(a, b);
  };
  const auto [old_first, new_first] = std::ranges::mismatch(before, after, is_same);
  const auto [old_last, new_last] =
      std::mismatch(before.rbegin(), std::reverse_iterator(old_first), after.rbegin(),
                    std::reverse_iterator(new_first), is_same);
  const EntryRefs old_part(old_first, old_last.base());
  const EntryRefs new_part(new_first, new_last.base());

  const EntryIndex in_before(old_part);
  const EntryIndex in_after(new_part);
  std::vector<Change> changes;
  for (const Entry* entry : new_part) {
    const Entry* old = in_before.Find(entry->key);
    if (!SameValue(old, entry)) changes.push_back({old, entry});
  }
  for (const Entry* entry : old_part) {
    if (in_after.Find(entry->key) == nullptr) changes.push_back({entry, nullptr});
  }
  return changes;
}

}  // namespace serin
