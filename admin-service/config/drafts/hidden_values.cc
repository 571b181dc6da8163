#include "admin-service/config/drafts/hidden_values.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin {

std::string Redacted(const Entry& entry) {
  return entry.secret ? kHiddenValue : entry.value.value_or("");
}

v1::DiffResponse::Change Redacted(const Change& change) {
  v1::DiffResponse::Change shown;
  shown.set_key(change.key());
  for (const Entry* entry : {change.before, change.after}) {
    if (entry != nullptr && entry->secret) shown.set_secret(true);
  }
  if (change.before != nullptr) shown.set_old_value(Redacted(*change.before));
  if (change.after != nullptr) shown.set_new_value(Redacted(*change.after));
  return shown;
}

absl::Status KeepHiddenValues(const Draft& before, const Content& inherited,
                              const std::vector<std::string>& marked, Draft& after) {
  const EntryIndex in_before(before.entries());
  const EntryIndex in_parent(RefsTo(inherited));
  std::vector<Item> items;
  for (Item& item : after.items) {
    const Entry* own = in_before.Find(item.entry.key);
    const Entry* hidden = own != nullptr ? own : in_parent.Find(item.entry.key);
    const bool is_secret = hidden != nullptr && hidden->secret;
    // An editor may have put a line break after a file that is only this text.
    const absl::string_view text =
        item.entry.value ? absl::StripAsciiWhitespace(*item.entry.value) : "";
    const bool is_marked = is_secret || std::ranges::binary_search(marked, item.entry.key);
    const bool has_placeholder =
        is_marked ? absl::StrContains(text, kHiddenValue) : absl::StartsWith(text, kHiddenValue);
    if (text == kHiddenValue || (has_placeholder && item.entry.id == 0)) {
      if (!is_secret) {
        return Error(reasons::kInvalidField, "the value of ", Quote(item.entry.key), " has ",
                     kHiddenValue, ", which stands for a secret that this draft does not have; ",
                     "give the value itself, or leave the key out");
      }
      if (text != kHiddenValue) {
        return Error(reasons::kInvalidField, "the secret ", Quote(item.entry.key),
                     " can only be kept or replaced as a whole; write ", kHiddenValue,
                     " alone, or the new value without it");
      }
      if (own == nullptr) continue;
      item.entry = *own;
    }
    items.push_back(std::move(item));
  }
  after.items = std::move(items);
  return absl::OkStatus();
}

}  // namespace serin::admin
