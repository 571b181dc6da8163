#include "admin-service/drafts/draft.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"

#include "common/formats/syntax.h"
#include "common/model/limits.h"
#include "common/status/error.h"
#include "common/status/macros.h"
#include "common/status/quote.h"

namespace serin::admin {
namespace {

// Sets and removes keys in constant time each.
class DraftEditor {
 public:
  explicit DraftEditor(Draft draft) : draft_(std::move(draft)) {
    for (size_t i = 0; i < draft_.items.size(); ++i) index_[draft_.items[i].entry.key] = i;
  }

  const Entry* Find(const std::string& key) const {
    const auto found = index_.find(key);
    return found == index_.end() ? nullptr : &draft_.items[found->second].entry;
  }

  Item& Set(const Entry& entry) {
    const auto [slot, added] = index_.try_emplace(entry.key, draft_.items.size());
    if (added) draft_.items.emplace_back();
    Item& item = draft_.items[slot->second];
    item.entry = entry;
    return item;
  }

  bool Remove(const std::string& key) { return index_.erase(key) > 0; }

  // A removed key takes its comment with it, but the heading above it stays.
  Draft Finish() && {
    Draft result;
    std::string headings;
    for (size_t i = 0; i < draft_.items.size(); ++i) {
      Item& item = draft_.items[i];
      headings += item.preamble;
      if (const auto slot = index_.find(item.entry.key);
          slot != index_.end() && slot->second == i) {
        item.preamble = std::exchange(headings, {});
        result.items.push_back(std::move(item));
      }
    }
    result.trailer = headings + draft_.trailer;
    return result;
  }

 private:
  Draft draft_;
  // Where each key that has not been removed is in `draft_.items`.
  absl::flat_hash_map<std::string, size_t> index_;
};

absl::Status ApplySet(const v1::Edit::Set& set, DraftEditor& editor) {
  // A file may have the empty key, but here it is far more likely a forgotten field.
  if (set.key().empty() && editor.Find("") == nullptr) {
    return Error(reasons::kInvalidField, "a key cannot be empty");
  }
  if (std::ranges::any_of(set.comment(), [](char c) { return c == '\r' || c == '\0'; })) {
    return Error(reasons::kInvalidText, "a comment cannot hold a carriage return or a NUL");
  }
  Item& item = editor.Set({set.key(), set.value()});
  if (set.has_comment()) item.comment = set.comment();
  return absl::OkStatus();
}

absl::Status ApplyEdit(const v1::Edit& edit, const EntryIndex* in_parent, DraftEditor& editor) {
  switch (edit.action_case()) {
    case v1::Edit::kSet:
      return ApplySet(edit.set(), editor);
    case v1::Edit::kUnset:
      if (in_parent != nullptr && in_parent->Find(edit.unset()) != nullptr) {
        editor.Set({edit.unset(), std::nullopt});
      } else if (!editor.Remove(edit.unset())) {
        return Error(reasons::kKeyNotFound, "there is no key ", Quote(edit.unset()));
      }
      return absl::OkStatus();
    case v1::Edit::kInherit:
      if (in_parent == nullptr) {
        return Error(reasons::kInvalidField, "only a branch has a parent to inherit a key from");
      }
      if (editor.Remove(edit.inherit())) return absl::OkStatus();
      return Error(reasons::kKeyNotFound, "the branch does not override ", Quote(edit.inherit()));
    case v1::Edit::ACTION_NOT_SET:
      break;
  }
  return Error(reasons::kInvalidField, "an edit must have one of set, unset and inherit");
}

}  // namespace

EntryRefs Draft::entries() const {
  EntryRefs refs;
  refs.reserve(items.size());
  for (const Item& item : items) refs.push_back(&item.entry);
  return refs;
}

absl::StatusOr<Draft> ApplyEdits(Draft draft,
                                 const google::protobuf::RepeatedPtrField<v1::Edit>& edits,
                                 const Content* parent) {
  // Enough to remove every key and set as many others.
  RETURN_IF_ERROR(limits::CheckCount("edits", edits.size(), 2 * limits::kNamespaceKeys));
  const EntryIndex in_parent(parent == nullptr ? EntryRefs() : RefsTo(*parent));
  DraftEditor editor(std::move(draft));
  for (const v1::Edit& edit : edits) {
    RETURN_IF_ERROR(ApplyEdit(edit, parent == nullptr ? nullptr : &in_parent, editor));
  }
  return std::move(editor).Finish();
}

Draft MergeItems(Draft draft, const std::vector<Item>& items) {
  DraftEditor editor(std::move(draft));
  for (const Item& item : items) {
    const bool is_new = editor.Find(item.entry.key) == nullptr;
    Item& merged = editor.Set(item.entry);
    if (!item.comment.empty()) merged.comment = item.comment;
    if (is_new) merged.preamble = item.preamble;
  }
  return std::move(editor).Finish();
}

Rebased Rebase(Draft draft, const std::vector<Change>& changes) {
  DraftEditor editor(std::move(draft));
  std::vector<std::string> kept_edits;
  for (const Change& change : changes) {
    const Entry* in_draft = editor.Find(change.key());
    if (!SameValue(in_draft, change.before)) {
      if (!SameValue(in_draft, change.after)) kept_edits.push_back(change.key());
    } else if (change.after != nullptr) {
      editor.Set(*change.after);
    } else {
      editor.Remove(change.key());
    }
  }
  return {std::move(editor).Finish(), std::move(kept_edits)};
}

size_t CountedBytes(const EntryRefs& entries, Format format) {
  size_t bytes = 0;
  for (const Entry* entry : entries) {
    if (format == Format::kProperties) bytes += entry->key.size();
    if (entry->value) bytes += entry->value->size();
  }
  return bytes;
}

absl::StatusOr<std::vector<std::string>> CheckDraft(const Draft& draft, Format format) {
  size_t bytes = CountedBytes(draft.entries(), format) + draft.trailer.size();
  for (const Item& item : draft.items) {
    RETURN_IF_ERROR(limits::CheckKeySize(item.entry.key));
    if (format != Format::kProperties && item.entry.key != kContentKey) {
      return Error(reasons::kInvalidField, "a ", FormatName(format),
                   " namespace is one file, so it", " has no key ", Quote(item.entry.key),
                   "; import the whole text instead");
    }
    bytes += item.comment.size() + item.preamble.size();
  }
  RETURN_IF_ERROR(limits::CheckNamespaceSize(draft.items.size(), bytes));
  if (format == Format::kProperties || draft.items.empty()) return std::vector<std::string>();
  return CheckSyntax(format, draft.items.front().entry.value.value_or(""));
}

v1::KeyChanges KeysOf(const std::vector<Change>& changes) {
  v1::KeyChanges keys;
  for (const Change& change : changes) {
    if (change.before == nullptr) {
      keys.add_added(change.key());
    } else if (change.after == nullptr) {
      keys.add_deleted(change.key());
    } else {
      keys.add_modified(change.key());
    }
  }
  return keys;
}

}  // namespace serin::admin
