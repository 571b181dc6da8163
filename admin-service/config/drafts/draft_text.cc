#include "admin-service/config/drafts/draft_text.h"

#include <utility>

#include "admin-service/config/drafts/hidden_values.h"
#include "common/base/byte_order_mark.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/formats/properties.h"

namespace serin::admin {
namespace {

// A file cannot say that a branch deletes a key, so such items stay, each where it was.
void KeepDeletions(const Draft& before, Draft& after) {
  const EntryIndex in_file(after.entries());
  std::vector<std::pair<size_t, const Item*>> deletions;
  for (size_t i = 0; i < before.items.size(); ++i) {
    const Entry& entry = before.items[i].entry;
    if (!entry.value && in_file.Find(entry.key) == nullptr) {
      deletions.emplace_back(i, &before.items[i]);
    }
  }
  std::vector<Item> items;
  auto next = after.items.begin();
  for (const auto& [position, deletion] : deletions) {
    while (items.size() < position && next != after.items.end())
      items.push_back(std::move(*next++));
    items.push_back(*deletion);
  }
  std::move(next, after.items.end(), std::back_inserter(items));
  after.items = std::move(items);
}

// A file cannot say what type a value has, so each key keeps its type.
void KeepTypes(const Draft& before, Draft& after) {
  absl::flat_hash_map<absl::string_view, v1::ValueType> types;
  for (const Item& item : before.items) types[item.entry.key] = item.type;
  for (Item& item : after.items) {
    if (const auto old = types.find(item.entry.key); old != types.end()) item.type = old->second;
  }
}

absl::StatusOr<Imported> ImportProperties(const Draft& draft, absl::string_view text, bool merge) {
  ASSIGN_OR_RETURN(ParsedProperties parsed, ParseProperties(text));
  Draft file{.trailer = std::move(parsed.properties.trailer)};
  for (Property& property : parsed.properties.entries) {
    file.items.push_back({.entry = {std::move(property.key), std::move(property.value)},
                          .comment = std::move(property.comment),
                          .preamble = std::move(property.preamble)});
  }
  if (merge) return Imported{MergeItems(draft, file.items), std::move(parsed.warnings)};
  KeepDeletions(draft, file);
  KeepTypes(draft, file);
  return Imported{std::move(file), std::move(parsed.warnings)};
}

absl::StatusOr<Imported> ImportWholeFile(const Draft& draft, Format format, absl::string_view text,
                                         bool merge) {
  if (merge) {
    return Error(reasons::kInvalidField, "only properties can be merged; a ", FormatName(format),
                 " namespace is replaced whole");
  }
  return Imported{MergeItems(draft, {{.entry = {std::string(kContentKey), std::string(text)}}})};
}

std::vector<std::string> KeysLacking(const Draft& draft, const Content& inherited) {
  const EntryIndex in_draft(draft.entries());
  std::vector<std::string> keys;
  for (const Entry& entry : inherited) {
    if (in_draft.Find(entry.key) == nullptr) keys.push_back(entry.key);
  }
  return keys;
}

// Drops new overrides that only repeat the parent's value, and returns their keys. They would
// change nothing now, and hide the parent's later releases.
std::vector<std::string> DropNewCopies(const Draft& before, const Content& inherited,
                                       Draft& after) {
  const EntryIndex in_parent(RefsTo(inherited));
  const EntryIndex in_before(before.entries());
  std::vector<std::string> dropped;
  std::erase_if(after.items, [&](const Item& item) {
    const Entry* old = in_before.Find(item.entry.key);
    const bool overridden = old != nullptr && old->value.has_value();
    if (overridden || !SameValue(&item.entry, in_parent.Find(item.entry.key))) return false;
    dropped.push_back(item.entry.key);
    return true;
  });
  return dropped;
}

}  // namespace

absl::StatusOr<Imported> ImportText(const Draft& draft, Format format, absl::string_view text,
                                    bool merge, const Content& inherited) {
  text = WithoutByteOrderMark(text);
  // In a file, a comment line directly above a key looks like that key's comment.
  if (!merge && format == Format::kProperties && text == ExportText(draft, format))
    return Imported{draft};
  ASSIGN_OR_RETURN(Imported imported, format == Format::kProperties
                                          ? ImportProperties(draft, text, merge)
                                          : ImportWholeFile(draft, format, text, merge));
  const std::vector<std::string> lacking = KeysLacking(imported.draft, inherited);
  const std::vector<std::string> copies = DropNewCopies(draft, inherited, imported.draft);
  if (copies.empty()) return imported;
  imported.warnings.push_back(
      format == Format::kProperties
          ? "keys with the parent's value stay inherited, and are not overridden: " +
                QuoteSome(copies)
          : "the file is the same as the parent's, so the branch does not override it");
  const bool looks_like_a_whole_copy = !merge && 2 * lacking.size() <= inherited.size();
  if (looks_like_a_whole_copy && !lacking.empty()) {
    imported.warnings.push_back(
        absl::StrCat("the file lacks ", QuoteSome(lacking), ", which the branch still inherits; ",
                     "to take a key from its clients, unset it on the branch"));
  }
  return imported;
}

std::string ExportText(const Draft& draft, Format format) {
  if (format != Format::kProperties) {
    return draft.items.empty() ? "" : Redacted(draft.items.front().entry);
  }
  Properties file{.trailer = draft.trailer};
  for (const Item& item : draft.items) {
    if (item.entry.value) {
      file.entries.push_back({item.entry.key, Redacted(item.entry), item.comment, item.preamble});
    }
  }
  return WriteProperties(file);
}

}  // namespace serin::admin
