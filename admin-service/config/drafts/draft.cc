#include "admin-service/config/drafts/draft.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/model/files/file_keys.h"
#include "common/model/formats/syntax.h"
#include "common/model/limits.h"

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

  // An existing key keeps its preamble, and its comment and type unless `item` has them.
  void Merge(const Item& item) {
    const bool is_new = Find(item.entry.key) == nullptr;
    Item& merged = Set(item.entry);
    if (!item.comment.empty()) merged.comment = item.comment;
    if (item.type != v1::VALUE_TYPE_UNSPECIFIED) merged.type = item.type;
    if (is_new) merged.preamble = item.preamble;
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

// The lines of a draft's preambles and trailer. A heading stays behind when its key goes, so a key
// that comes back must not bring it again.
class Headings {
 public:
  explicit Headings(const Draft& draft) {
    Add(draft.trailer);
    for (const Item& item : draft.items) Add(item.preamble);
  }

  // `preamble`, unless the draft has a line of it already.
  std::string IfNew(const std::string& preamble) const {
    const auto known = [this](const std::string& line) { return lines_.contains(line); };
    return std::ranges::any_of(LinesOf(preamble), known) ? "" : preamble;
  }

 private:
  static std::vector<std::string> LinesOf(const std::string& text) {
    return absl::StrSplit(text, '\n', absl::SkipWhitespace());
  }
  void Add(const std::string& text) {
    for (std::string& line : LinesOf(text)) lines_.insert(std::move(line));
  }

  absl::flat_hash_set<std::string> lines_;
};

// The part of Rebase that is about comments and types. `original` is the draft before its values
// changed.
void RebaseComments(const Draft& original, const Draft& before, const Draft& after, Draft& draft) {
  const auto by_key = [](const Draft& of) {
    absl::flat_hash_map<absl::string_view, const Item*> items;
    for (const Item& item : of.items) items[item.entry.key] = &item;
    return items;
  };
  const auto in_before = by_key(before);
  const auto in_after = by_key(after);
  const EntryIndex in_original(original.entries());
  const Headings headings(original);
  for (Item& item : draft.items) {
    const auto now = in_after.find(item.entry.key);
    if (now == in_after.end() || !SameValue(&item.entry, &now->second->entry)) continue;
    const auto old = in_before.find(item.entry.key);
    const bool untouched =
        old == in_before.end() ? item.comment.empty() : item.comment == old->second->comment;
    if (untouched) item.comment = now->second->comment;
    if (item.type == (old == in_before.end() ? v1::VALUE_TYPE_UNSPECIFIED : old->second->type)) {
      item.type = now->second->type;
    }
    if (in_original.Find(item.entry.key) == nullptr) {
      item.preamble += headings.IfNew(now->second->preamble);
    }
  }
}

absl::Status ApplySet(const v1::Edit::Set& set, DraftEditor& editor) {
  // A file may have the empty key, but here it is far more likely a forgotten field.
  if (set.key().empty() && editor.Find("") == nullptr) {
    return Error(reasons::kInvalidField, "a key cannot be empty");
  }
  if (std::ranges::any_of(set.comment(), [](char c) { return c == '\r' || c == '\0'; })) {
    return Error(reasons::kInvalidText, "a comment cannot hold a carriage return or a NUL");
  }
  if (!v1::ValueType_IsValid(set.type())) {
    return Error(reasons::kInvalidField, "a value's type must be from 0 to ", v1::ValueType_MAX);
  }
  if (const Entry* old = editor.Find(set.key());
      set.must_be_new() && old != nullptr && old->value) {
    return Error(reasons::kAlreadyExists, "the key ", Quote(set.key()), " already exists");
  }
  Item& item = editor.Set({set.key(), set.value()});
  if (set.has_type()) item.type = set.type();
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
  return ToVector(items, [](const Item& item) { return &item.entry; });
}

absl::StatusOr<Draft> ApplyEdits(Draft draft,
                                 const google::protobuf::RepeatedPtrField<v1::Edit>& edits,
                                 const Content* parent) {
  const EntryIndex in_parent(parent == nullptr ? EntryRefs() : RefsTo(*parent));
  DraftEditor editor(std::move(draft));
  for (const v1::Edit& edit : edits) {
    RETURN_IF_ERROR(ApplyEdit(edit, parent == nullptr ? nullptr : &in_parent, editor));
  }
  return std::move(editor).Finish();
}

std::vector<std::string> WarningsAbout(const google::protobuf::RepeatedPtrField<v1::Edit>& edits) {
  absl::flat_hash_map<absl::string_view, int> times_set;
  std::vector<std::string> padded;
  std::vector<std::string> repeated;
  for (const v1::Edit& edit : edits) {
    if (!edit.has_set()) continue;
    const std::string& key = edit.set().key();
    const int times = ++times_set[key];
    if (times == 1 && absl::StripAsciiWhitespace(key) != key) padded.push_back(key);
    if (times == 2) repeated.push_back(key);
  }
  std::vector<std::string> warnings;
  if (!padded.empty()) {
    warnings.push_back("the white space around a key is part of it: " + QuoteSome(padded));
  }
  if (!repeated.empty()) {
    warnings.push_back("a key that is set twice keeps its last value: " + QuoteSome(repeated));
  }
  return warnings;
}

Draft WithEntries(Draft draft, const EntryRefs& entries) {
  const EntryIndex wanted(entries);
  std::vector<std::string> unwanted;
  for (const Item& item : draft.items) {
    if (wanted.Find(item.entry.key) == nullptr) unwanted.push_back(item.entry.key);
  }
  DraftEditor editor(std::move(draft));
  for (const std::string& key : unwanted) editor.Remove(key);
  for (const Entry* entry : entries) editor.Set(*entry);
  return std::move(editor).Finish();
}

Draft MergeItems(Draft draft, const std::vector<Item>& items) {
  DraftEditor editor(std::move(draft));
  for (const Item& item : items) editor.Merge(item);
  return std::move(editor).Finish();
}

bool SameText(const Draft& a, const Draft& b) {
  return a.trailer == b.trailer &&
         std::ranges::equal(a.items, b.items, [](const Item& x, const Item& y) {
           return x.entry.key == y.entry.key && SameValue(&x.entry, &y.entry) &&
                  x.comment == y.comment && x.preamble == y.preamble && x.type == y.type;
         });
}

RebasedKeys RebaseKeys(const Draft& draft, const Draft& before, const Draft& after) {
  if (SameText(draft, before)) return {after};
  DraftEditor editor(draft);
  std::vector<std::string> kept_edits;
  for (const Change& change : Compare(before.entries(), after.entries())) {
    const Entry* in_draft = editor.Find(change.key());
    if (!SameValue(in_draft, change.before)) {
      if (!SameValue(in_draft, change.after)) kept_edits.push_back(change.key());
    } else if (change.after != nullptr) {
      editor.Set(*change.after);
    } else {
      editor.Remove(change.key());
    }
  }
  RebasedKeys rebased{std::move(editor).Finish(), std::move(kept_edits)};
  RebaseComments(draft, before, after, rebased.draft);
  return rebased;
}

Draft PromotedKeys(Draft parent, const Draft& branch) {
  const Headings headings(parent);
  DraftEditor editor(std::move(parent));
  for (const Item& item : branch.items) {
    if (item.entry.value) {
      editor.Merge({item.entry, item.comment, headings.IfNew(item.preamble), item.type});
    } else {
      editor.Remove(item.entry.key);
    }
  }
  return std::move(editor).Finish();
}

size_t CountedBytes(const EntryRefs& entries, Format format) {
  size_t bytes = 0;
  for (const Entry* entry : entries) {
    if (format == Format::kProperties) bytes += entry->key.size();
    if (entry->value) bytes += entry->value->size();
  }
  return bytes;
}

absl::Status CheckDraftSize(const Draft& draft, Format format) {
  size_t bytes = CountedBytes(draft.entries(), format) + draft.trailer.size();
  for (const Item& item : draft.items) {
    RETURN_IF_ERROR(limits::CheckKeySize(item.entry.key));
    if (format != Format::kProperties && !HasPaths(format) && item.entry.key != kContentKey) {
      return Error(reasons::kInvalidField, "a ", FormatName(format),
                   " namespace is one file, so it", " has no key ", Quote(item.entry.key),
                   "; import the whole text instead");
    }
    bytes += item.comment.size() + item.preamble.size();
  }
  return limits::CheckNamespaceSize(draft.items.size(), bytes);
}

absl::StatusOr<std::vector<std::string>> CheckDraft(const Draft& draft, Format format) {
  RETURN_IF_ERROR(CheckDraftSize(draft, format));
  if (format == Format::kProperties || draft.items.empty()) return std::vector<std::string>();
  if (!HasPaths(format)) return CheckSyntax(format, draft.items.front().entry.value.value_or(""));
  for (const Entry* entry : draft.entries()) {
    if (entry->value && entry->id == 0)
      RETURN_IF_ERROR(Outline::Of(format, *entry->value).status());
  }
  return std::vector<std::string>();
}

v1::KeyChanges KeysOf(Format format, const EntryRefs& before, const EntryRefs& after) {
  const KeyDiff diff(format, before, after);
  v1::KeyChanges keys;
  for (const Change& change : diff.changes()) {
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
