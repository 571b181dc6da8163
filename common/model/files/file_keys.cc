#include "common/model/files/file_keys.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/model/files/paths.h"
#include "common/model/files/secret_paths.h"
#include "common/model/limits.h"

namespace serin {

const Entry* WholeFileIn(const EntryRefs& entries) {
  const auto found = std::ranges::find(entries, kContentKey, &Entry::key);
  return found == entries.end() ? nullptr : *found;
}

bool AreFileKeys(Format format, const EntryRefs& entries) {
  return HasPaths(format) &&
         std::ranges::any_of(entries, [](const Entry* entry) { return entry->key != kContentKey; });
}

Entry FileOfText(std::string text) { return {std::string(kContentKey), std::move(text)}; }

absl::StatusOr<FileKeys> FileKeys::Of(Format format, const Entry* file) {
  if (!HasPaths(format)) {
    return Error(reasons::kInvalidField, "a ", FormatName(format),
                 " namespace is one file, which has no keys");
  }
  if (file != nullptr && file->is_wholly_secret()) {
    return Error(reasons::kInvalidField,
                 "the file is secret as a whole, so its keys are hidden too");
  }
  const bool has_text = file != nullptr && file->value;
  ASSIGN_OR_RETURN(const Outline::Ref real,
                   Outline::Of(format, has_text ? absl::string_view(*file->value) : ""));
  if (!has_text || !file->secret) return FileKeys(nullptr, real, real);
  ASSIGN_OR_RETURN(const Outline::Ref masked, Outline::Of(format, Masked(format, *file)));
  return FileKeys(file, real, masked);
}

FileKeys::FileKeys(const Entry* file, const Outline::Ref& real, const Outline::Ref& masked)
    : file_(file), real_(real), masked_(masked), in_real_(real), in_masked_(masked) {
  if (file == nullptr) return;
  Content stamped = masked->keys;
  for (Entry& key : stamped) {
    key.secret_paths = SecretsWithin(key.key, file->secret_paths);
    key.secret = !key.secret_paths.empty();
  }
  stamped_ = std::make_shared<const Content>(std::move(stamped));
}

Entry FileKeys::Excerpt(const std::string& name) {
  const std::optional<PlacedValue> placed = in_real_.Find(name);
  if (!placed || !placed->value->members.empty()) return {name};
  PathEditor alone(*Outline::Of(real_->format, ""));
  alone.PutKey(name, *placed);
  Entry excerpt{name, std::move(alone).WriteAnyhow()};
  if (file_ != nullptr) excerpt.secret_paths = SecretsWithin(name, file_->secret_paths);
  PruneSecretPaths(real_->format, excerpt);
  return excerpt;
}

std::optional<Entry> FileKeys::ValueAt(const std::string& path, bool reveals) {
  const std::optional<PlacedValue> masked = in_masked_.Find(WithoutQuotedSteps(path));
  const std::optional<PlacedValue> real = in_real_.Find(WithoutQuotedSteps(path));
  if (!masked || !real) return std::nullopt;
  const std::string shown = ShownValue(*masked->value, real_->format);
  return Entry{.key = path,
               .value = reveals ? ShownValue(*real->value, real_->format) : shown,
               .secret = file_ != nullptr && shown.find(kHiddenValue) != std::string::npos};
}

std::vector<std::string> KeyDiff::keys() const { return ToVector(changes_, &Change::key); }

KeyDiff::KeyDiff(Format format, const EntryRefs& before, const EntryRefs& after)
    : changes_(Compare(before, after)) {
  if (!HasPaths(format) || changes_.size() != 1 || changes_[0].key() != kContentKey) return;
  absl::StatusOr<FileKeys> old_keys = FileKeys::Of(format, changes_[0].before);
  absl::StatusOr<FileKeys> new_keys = FileKeys::Of(format, changes_[0].after);
  if (!old_keys.ok() || !new_keys.ok() || !old_keys->has_keys() || !new_keys->has_keys()) return;
  std::vector<Change> by_key = Compare(RefsTo(old_keys->keys()), RefsTo(new_keys->keys()));
  is_only_layout_ = by_key.empty();
  if (by_key.empty() || by_key.size() > 2 * limits::kNamespaceKeys) return;
  changes_ = std::move(by_key);
  before_ = *std::move(old_keys);
  after_ = *std::move(new_keys);
}

}  // namespace serin
