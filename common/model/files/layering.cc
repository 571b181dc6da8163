#include "common/model/files/layering.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/secret_paths.h"
#include "common/model/limits.h"

namespace serin {
namespace {

// Deletions go first, since one may make room for another key.
absl::Status EditKeys(Format format, const EntryRefs& keys, PathEditor& editor) {
  for (const Entry* key : keys) {
    if (!key->value) editor.RemoveKey(key->key);
  }
  for (const Entry* key : keys) {
    if (!key->value) continue;
    ASSIGN_OR_RETURN(Outline::Ref excerpt, Outline::Of(format, *key->value));
    const std::optional<PlacedValue> placed = PathEditor(std::move(excerpt)).Find(key->key);
    if (placed) editor.PutKey(key->key, *placed);
  }
  return absl::OkStatus();
}

SecretPaths SecretsAfter(const Entry* file, const EntryRefs& keys) {
  SecretPaths paths = file == nullptr ? SecretPaths() : file->secret_paths;
  for (const Entry* key : keys) {
    DropStamps(key->key, paths);
    for (const auto& [path, stamp] : key->secret_paths) paths[path] = stamp;
  }
  return paths;
}

// `text` as the entry that is made of these, and as secret as they are.
Entry MadeOf(Format format, std::string text, const Entry* file, const EntryRefs& keys) {
  Entry made = FileOfText(std::move(text));
  made.secret_paths = SecretsAfter(file, keys);
  bool is_wholly_secret = file != nullptr && file->is_wholly_secret();
  uint64_t rows = file == nullptr ? 0 : file->id;
  for (const Entry* key : keys) {
    is_wholly_secret |= key->is_wholly_secret();
    rows = (rows * 1'000'003) + key->id;
  }
  if (is_wholly_secret) {
    // A secret equals only its own row, and so this only what is made of the same rows.
    return {.key = made.key,
            .value = made.value,
            .id = -1 - static_cast<int64_t>(rows >> 2),
            .secret = true};
  }
  PruneSecretPaths(format, made);
  return SameValue(&made, file) ? *file : made;
}

absl::StatusOr<Entry> Apply(Format format, const Entry* file, const EntryRefs& keys, bool anyhow) {
  ASSIGN_OR_RETURN(const Outline::Ref outline,
                   Outline::Of(format, file == nullptr ? "" : file->value.value_or("")));
  if (!outline->has_keys) {
    return Error(reasons::kInvalidField, "the file is not a mapping, or has more than ",
                 limits::kKeyedDocuments, " documents");
  }
  if (file != nullptr && !anyhow) {
    RETURN_IF_ERROR(CheckKeepsSharedSecrets(SharedSecrets(*outline, file->secret_paths),
                                            SecretsAfter(file, keys)));
  }
  PathEditor editor(outline);
  RETURN_IF_ERROR(EditKeys(format, keys, editor));
  if (anyhow) return MadeOf(format, std::move(editor).WriteAnyhow(), file, keys);
  ASSIGN_OR_RETURN(std::string text, std::move(editor).Write());
  return MadeOf(format, std::move(text), file, keys);
}

Content ApplyAnyhow(Format format, const Entry* file, const EntryRefs& keys) {
  absl::StatusOr<Entry> applied = Apply(format, file, keys, /*anyhow=*/true);
  if (applied.ok()) return {*std::move(applied)};
  return file == nullptr ? Content() : Content{*file};
}

}  // namespace

absl::StatusOr<Entry> ApplyKeys(Format format, const Entry* file, const EntryRefs& keys) {
  return Apply(format, file, keys, /*anyhow=*/false);
}

Content Stack(Format format, const EntryRefs& lower, const EntryRefs& upper) {
  if (!HasPaths(format) || upper.empty()) return CopyOf(Overlay(lower, upper));
  if (const Entry* whole = WholeFileIn(upper)) {
    return whole->value ? Content{*whole} : CopyOf(Overlay({}, upper));
  }
  const Entry* file = WholeFileIn(lower);
  return file == nullptr ? CopyOf(Overlay(lower, upper)) : ApplyAnyhow(format, file, upper);
}

Content AsWholeFile(Format format, const EntryRefs& entries) {
  return AreFileKeys(format, entries) ? ApplyAnyhow(format, nullptr, Overlay({}, entries))
                                      : CopyOf(entries);
}

Content FileOver(Format format, const EntryRefs& lower, const EntryRefs& upper) {
  Content stacked = Stack(format, lower, upper);
  return AreFileKeys(format, RefsTo(stacked)) ? AsWholeFile(format, RefsTo(stacked)) : stacked;
}

std::vector<std::string> KeysThatDiffer(Format format, const EntryRefs& before,
                                        const EntryRefs& after) {
  const auto keys = [format](const EntryRefs& from, const EntryRefs& to) {
    const KeyDiff diff(format, from, to);
    return diff.is_only_layout() ? std::vector<std::string>() : diff.keys();
  };
  if (!HasPaths(format) || (WholeFileIn(before) == nullptr) == (WholeFileIn(after) == nullptr))
    return keys(before, after);
  const Content old_file = AsWholeFile(format, before);
  const Content new_file = AsWholeFile(format, after);
  return keys(RefsTo(old_file), RefsTo(new_file));
}

KeySet::KeySet(Format format, const std::vector<std::string>& keys)
    : format_(format), keys_(keys.begin(), keys.end()) {}

bool KeySet::Meets(const std::string& key) const {
  if (keys_.contains(key)) return true;
  if (!HasPaths(format_) || keys_.empty()) return false;
  if (key == kContentKey || keys_.contains(std::string(kContentKey))) return true;
  const auto inner = keys_.lower_bound(key + ".");
  if (inner != keys_.end() && IsWithin(*inner, key)) return true;
  for (size_t end = 0; end != std::string::npos; end = key.find_first_of(".[", end + 1)) {
    if (end > 0 && keys_.contains(key.substr(0, end))) return true;
  }
  return false;
}

absl::StatusOr<Content> KeysBetween(Format format, const Entry* from, const Entry& to,
                                    const std::vector<std::string>& pinned) {
  ASSIGN_OR_RETURN(const FileKeys before, FileKeys::Of(format, from));
  ASSIGN_OR_RETURN(FileKeys after, FileKeys::Of(format, &to));
  if (!after.has_keys())
    return Error(reasons::kInvalidField, "the file is not a mapping, or has too many documents");
  const std::vector<Change> changes = Compare(RefsTo(before.keys()), RefsTo(after.keys()));
  RETURN_IF_ERROR(limits::CheckCount("keys that differ", changes.size(), limits::kNamespaceKeys));
  absl::flat_hash_set<std::string> names(pinned.begin(), pinned.end());
  for (const Change& change : changes) names.insert(change.key());
  Content keys;
  for (const Entry& key : after.keys()) {
    if (names.contains(key.key)) keys.push_back(after.Excerpt(key.key));
  }
  for (const Change& change : changes) {
    if (change.after == nullptr) keys.push_back({change.key()});
  }
  ASSIGN_OR_RETURN(const Entry applied, ApplyKeys(format, from, RefsTo(keys)));
  ASSIGN_OR_RETURN(const Outline::Ref result, Outline::Of(format, applied.value.value_or("")));
  if (SameDocuments(result->documents, after.outline()->documents, format)) return keys;
  return Error(
      reasons::kInvalidField,
      "the file differs in how its documents or keys are arranged, and not only in values");
}

std::optional<Entry> WithoutSecretKeys(Format format, const Entry& entry) {
  if (!entry.secret) return entry;
  const absl::StatusOr<FileKeys> file = FileKeys::Of(format, &entry);
  if (!file.ok() || !file->has_keys() || entry.key != kContentKey) return std::nullopt;
  Content deletions;
  for (const Entry& key : file->keys()) {
    if (key.secret) deletions.push_back({key.key});
  }
  const Entry masked = FileOfText(file->shown().text);
  return ApplyAnyhow(format, &masked, RefsTo(deletions)).front();
}

}  // namespace serin
