#include "admin-service/drafts/draft_text.h"

#include <utility>

#include "common/formats/properties.h"
#include "common/formats/text.h"
#include "common/status/error.h"
#include "common/status/macros.h"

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
  return Imported{std::move(file), std::move(parsed.warnings)};
}

}  // namespace

absl::StatusOr<Imported> ImportText(const Draft& draft, Format format, absl::string_view text,
                                    bool merge) {
  text = WithoutByteOrderMark(text);
  if (format == Format::kProperties) return ImportProperties(draft, text, merge);
  if (merge) {
    return Error(reasons::kInvalidField, "only properties can be merged; a ", FormatName(format),
                 " namespace is replaced whole");
  }
  return Imported{MergeItems(draft, {{.entry = {std::string(kContentKey), std::string(text)}}})};
}

std::string ExportText(const Draft& draft, Format format) {
  if (format != Format::kProperties) {
    return draft.items.empty() ? "" : draft.items.front().entry.value.value_or("");
  }
  Properties file{.trailer = draft.trailer};
  for (const Item& item : draft.items) {
    if (item.entry.value) {
      file.entries.push_back({item.entry.key, *item.entry.value, item.comment, item.preamble});
    }
  }
  return WriteProperties(file);
}

}  // namespace serin::admin
