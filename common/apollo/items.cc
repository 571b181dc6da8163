#include "common/apollo/items.h"

#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace serin::apollo {
namespace {

void AddLines(absl::string_view lines, std::vector<v1::Item>& items) {
  if (lines.empty()) return;
  for (const absl::string_view line : absl::StrSplit(absl::StripSuffix(lines, "\n"), '\n')) {
    items.emplace_back().set_comment(std::string(line));
  }
}

}  // namespace

FoldedItems Fold(std::vector<v1::Item> items, Format format) {
  FoldedItems folded;
  absl::flat_hash_map<std::string, v1::Item*> by_key;
  std::string lines;
  for (v1::Item& item : items) {
    // A browser on Windows leaves them there.
    std::erase(*item.mutable_comment(), '\r');
    if (item.key().empty()) {
      if (format == Format::kProperties) absl::StrAppend(&lines, item.comment(), "\n");
      continue;
    }
    v1::Item*& place = by_key[item.key()];
    if (place == nullptr) {
      place = folded.draft.add_items();
      item.set_preamble(std::exchange(lines, {}));
    } else {
      folded.repeated_keys.push_back(item.key());
      item.set_preamble(place->preamble());
      if (item.comment().empty()) item.set_comment(place->comment());
    }
    *place = std::move(item);
  }
  folded.draft.set_trailer(lines);
  return folded;
}

std::vector<v1::Item> Unfold(const v1::Draft& draft) {
  std::vector<v1::Item> items;
  for (const v1::Item& item : draft.items()) {
    AddLines(item.preamble(), items);
    if (!item.deleted()) items.push_back(item);
  }
  AddLines(draft.trailer(), items);
  return items;
}

}  // namespace serin::apollo
