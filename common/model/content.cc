#include "common/model/content.h"

namespace serin {

EntryRefs RefsTo(const Content& content) {
  EntryRefs refs;
  refs.reserve(content.size());
  for (const Entry& entry : content) refs.push_back(&entry);
  return refs;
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
  return a == b || (a != nullptr && b != nullptr && a->value == b->value);
}

EntryRefs Overlay(const EntryRefs& base, const EntryRefs& over) {
  if (over.empty()) return base;
  const EntryIndex in_base(base);
  const EntryIndex in_over(over);
  EntryRefs merged;
  for (const Entry* entry : base) {
    const Entry* replacement = in_over.Find(entry->key);
    merged.push_back(replacement != nullptr ? replacement : entry);
  }
  for (const Entry* entry : over) {
    if (in_base.Find(entry->key) == nullptr) merged.push_back(entry);
  }
  std::erase_if(merged, [](const Entry* entry) { return !entry->value.has_value(); });
  return merged;
}

std::vector<Change> Compare(const EntryRefs& before, const EntryRefs& after) {
  const EntryIndex in_before(before);
  const EntryIndex in_after(after);
  std::vector<Change> changes;
  for (const Entry* entry : after) {
    const Entry* old = in_before.Find(entry->key);
    if (!SameValue(old, entry)) changes.push_back({old, entry});
  }
  for (const Entry* entry : before) {
    if (in_after.Find(entry->key) == nullptr) changes.push_back({entry, nullptr});
  }
  return changes;
}

std::vector<Change> CompareOver(const EntryRefs& base, const EntryRefs& before,
                                const EntryRefs& after) {
  return Compare(Overlay(base, before), Overlay(base, after));
}

}  // namespace serin
