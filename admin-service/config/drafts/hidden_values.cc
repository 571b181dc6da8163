#include "admin-service/config/drafts/hidden_values.h"

#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"

namespace serin::admin {

namespace {

constexpr size_t kStampBytes = 8;

template <typename Show>
v1::DiffResponse::Change ShownChange(const Change& change, const Show& show) {
  v1::DiffResponse::Change shown;
  shown.set_key(change.key());
  for (const Entry* entry : {change.before, change.after}) {
    if (entry != nullptr && entry->secret) shown.set_secret(true);
  }
  if (change.before != nullptr) shown.set_old_value(show(*change.before));
  if (change.after != nullptr) shown.set_new_value(show(*change.after));
  return shown;
}

}  // namespace

std::string ShownValueOf(Format format, const Entry& entry) {
  if (!HasPaths(format) || entry.key == kContentKey || !entry.value) return Masked(format, entry);
  absl::StatusOr<FileKeys> excerpt = FileKeys::Of(format, &entry);
  const std::optional<Entry> value =
      excerpt.ok() ? excerpt->ValueAt(entry.key, /*reveals=*/false) : std::nullopt;
  return value ? *value->value : Masked(format, entry);
}

v1::DiffResponse::Change Redacted(Format format, const Change& change) {
  return ShownChange(change, [format](const Entry& entry) { return ShownValueOf(format, entry); });
}

std::vector<v1::DiffResponse::Change> Redacted(Format format, const KeyDiff& diff) {
  return ToVector(diff.changes(), [&](const Change& change) {
    if (!diff.is_by_key()) return Redacted(format, change);
    const bool only_type_differs = change.before != nullptr && change.after != nullptr &&
                                   !change.after->secret &&
                                   ShownValue(*change.before) == ShownValue(*change.after);
    return ShownChange(change, [only_type_differs](const Entry& key) {
      return only_type_differs && IsText(key) ? Quote(ShownValue(key))
                                              : std::string(ShownValue(key));
    });
  });
}

absl::Status WithoutQuotes(const SecretMarks& marks, absl::Status fault) {
  if (marks.empty() || !HasReason(fault, reasons::kSyntaxError)) return fault;
  // The key that was being set may come first.
  const size_t position = fault.message().find("line ");
  const size_t quote = fault.message().find_first_of(
      "\"'<", absl::StartsWith(fault.message(), "\"") && position != absl::string_view::npos
                  ? position
                  : 0);
  if (quote == absl::string_view::npos) return fault;
  return Error(reasons::kSyntaxError, fault.message().substr(0, quote), kHiddenValue);
}

std::string NewStamp(absl::string_view writer) {
  return absl::StrCat(crypto::RandomHex(kStampBytes), writer);
}

absl::string_view WriterOfStamp(absl::string_view stamp) {
  return absl::ClippedSubstr(stamp, 2 * kStampBytes);
}

absl::Status KeepHiddenValues(const Draft& before, const Content& inherited,
                              const SecretMarks& marks, Draft& after) {
  const EntryIndex in_before(before.entries());
  const EntryIndex in_parent(RefsTo(inherited));
  std::vector<Item> items;
  for (Item& item : after.items) {
    const Entry* own = in_before.Find(item.entry.key);
    const Entry* hidden = own != nullptr ? own : in_parent.Find(item.entry.key);
    const bool is_secret = hidden != nullptr && hidden->is_wholly_secret();
    // An editor may have put a line break after a file that is only this text.
    const absl::string_view text =
        item.entry.value ? absl::StripAsciiWhitespace(*item.entry.value) : "";
    const bool is_marked = is_secret || (HasPaths(marks.format()) ? marks.hides_the_file()
                                                                  : marks.Covers(item.entry.key));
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
