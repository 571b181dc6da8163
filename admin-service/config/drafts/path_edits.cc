#include "admin-service/config/drafts/path_edits.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/layering.h"
#include "common/model/files/paths.h"

namespace serin::admin {

absl::StatusOr<PathEdits> PathEdits::Begin(const DraftBase& base, Draft draft) {
  if (const Entry* own = WholeFileIn(draft.entries()); own != nullptr && !own->value) {
    return Error(reasons::kInvalidField, "the branch deletes the whole file; inherit ",
                 Quote(kContentKey), " first");
  }
  Content served = base.ServedFile(draft);
  const Entry hidden{.secret = true};
  ASSIGN_OR_RETURN(
      const FileKeys keys,
      FileKeys::Of(base.format(),
                   base.marks.hides_the_file() ? &hidden : WholeFileIn(RefsTo(served))));
  if (!keys.has_keys() && base.HoldsKeys(draft)) {
    return Error(reasons::kInvalidField,
                 "the file is not a mapping, so no key can be laid over it; import the whole file");
  }
  return PathEdits(base, std::move(draft), std::move(served), keys.outline());
}

PathEdits::PathEdits(const DraftBase& base, Draft draft, Content served,
                     const Outline::Ref& outline)
    : base_(base),
      draft_(std::move(draft)),
      served_(std::move(served)),
      editor_(outline),
      secret_paths_(served_.empty() ? SecretPaths() : served_.front().secret_paths),
      shared_secrets_(SharedSecrets(*outline, secret_paths_)) {}

absl::Status PathEdits::Set(const v1::Edit::Set& set) {
  if (set.key().empty()) return Error(reasons::kInvalidField, "a key cannot be empty");
  if (!set.comment().empty() || set.type() != v1::VALUE_TYPE_UNSPECIFIED) {
    return Error(reasons::kInvalidField,
                 "a key in a file takes no comment or type; edit the file's text");
  }
  const std::string path = WithoutQuotedSteps(set.key());
  const std::optional<PlacedValue> old = editor_.Find(path);
  if (old && set.must_be_new() && !base_.HoldsKeys(draft_)) {
    return Error(reasons::kAlreadyExists, "the key ", Quote(path), " already exists");
  }
  // A key file is one secret. As a mapping, it would show the names of its fields.
  const bool is_new_secret = (!old || old->value->is_null()) && base_.marks.Covers(path);
  const bool as_text = set.as_text() || (is_new_secret && set.value().find_first_of("[{") == 0);
  const auto write = [&]() -> absl::Status {
    const Tree* replaced = old ? old->value.get() : nullptr;
    ASSIGN_OR_RETURN(Tree::Ref value, as_text ? TextValue(base_.format(), set.value(), replaced)
                                              : TypedValue(base_.format(), set.value(), replaced));
    ASSIGN_OR_RETURN(set_keys_.emplace_back(), editor_.Set(set.key(), std::move(value)));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(Prefixed(Quote(set.key()), write()));
  if (old && set.must_be_new() && EntryIndex(draft_.entries()).Find(set_keys_.back()) != nullptr) {
    return Error(reasons::kAlreadyExists, "the key ", Quote(path), " already exists");
  }
  DropStamps(path, secret_paths_);
  return absl::OkStatus();
}

absl::Status PathEdits::Unset(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string key, editor_.Unset(WithoutQuotedSteps(path)));
  // The later items of a list move up.
  DropStamps(key, secret_paths_);
  unset_keys_.push_back(key);
  return absl::OkStatus();
}

absl::Status PathEdits::Copy(const std::string& path, const Outline& source,
                             PathEditor& in_source) {
  const std::optional<PlacedValue> placed = in_source.Find(path);
  DropStamps(path, secret_paths_);
  const bool is_a_key = placed && placed->value->members.empty() && !absl::StrContains(path, '[');
  const size_t before = set_keys_.size();
  if (is_a_key) set_keys_.push_back(path);
  for (size_t i = 0; !is_a_key && i < source.keys.size(); ++i) {
    if (IsWithin(source.keys[i].key, path)) set_keys_.push_back(source.keys[i].key);
  }
  for (size_t i = before; i < set_keys_.size(); ++i) {
    if (const auto key = in_source.Find(set_keys_[i])) editor_.PutKey(set_keys_[i], *key);
  }
  if (set_keys_.size() > before) return absl::OkStatus();
  if (!placed) return Error(reasons::kKeyNotFound, "there is no key ", Quote(path));
  const absl::StatusOr<std::string> list = editor_.Set(path, placed->value);
  if (list.ok()) set_keys_.push_back(*list);
  return Prefixed(Quote(path), list.status());
}

absl::StatusOr<Draft> PathEdits::Finish() && {
  RETURN_IF_ERROR(CheckKeepsSharedSecrets(shared_secrets_, secret_paths_));
  ASSIGN_OR_RETURN(std::string text, std::move(editor_).Write());
  Entry edited = FileOfText(std::move(text));
  edited.secret_paths = std::move(secret_paths_);
  PruneSecretPaths(base_.format(), edited);
  RETURN_IF_ERROR(base_.SettleSecrets(WholeFileIn(RefsTo(served_)), edited));
  if (base_.HoldsKeys(draft_)) return KeepTouchedKeys(edited);
  return WithEntries(std::move(draft_), {&edited});
}

absl::StatusOr<Draft> PathEdits::KeepTouchedKeys(const Entry& edited) {
  const Format format = base_.format();
  const Content inherited = AsWholeFile(format, RefsTo(base_.inherited));
  ASSIGN_OR_RETURN(const FileKeys in_parent, FileKeys::Of(format, WholeFileIn(RefsTo(inherited))));
  ASSIGN_OR_RETURN(const FileKeys before, FileKeys::Of(format, WholeFileIn(RefsTo(served_))));
  ASSIGN_OR_RETURN(FileKeys after, FileKeys::Of(format, &edited));
  const EntryIndex parents(RefsTo(in_parent.keys()));
  const EntryIndex remaining(RefsTo(after.keys()));
  const EntryIndex own(draft_.entries());

  std::vector<std::string> touched = std::move(set_keys_);
  for (const Change& change : Compare(RefsTo(before.keys()), RefsTo(after.keys())))
    touched.push_back(change.key());
  std::vector<Item> items;
  std::set<std::string> seen;
  std::set<std::string> dropped;
  std::vector<std::string> affected;
  for (const std::string& key : touched) {
    if (!seen.insert(key).second) continue;
    if (remaining.Find(key) != nullptr) {
      RETURN_IF_ERROR(CheckPublicSecretsStay(items.emplace_back(Item{after.Excerpt(key)}).entry));
    } else if (parents.Find(key) != nullptr) {
      items.push_back({.entry = {key}});
    } else if (own.Find(key) != nullptr) {
      dropped.insert(key);
    } else {
      continue;
    }
    affected.push_back(key);
  }
  const KeySet changed(format, affected);
  for (const std::string& key : unset_keys_) {
    if (changed.Meets(key)) continue;
    return Error(reasons::kKeyNotFound, Quote(key),
                 " is the public namespace's, and an override cannot remove it");
  }
  std::erase_if(draft_.items, [&](const Item& item) { return dropped.contains(item.entry.key); });
  return MergeItems(std::move(draft_), items);
}

// A list is one value, so setting an item copies the others. The override's owners could then
// reveal them.
absl::Status PathEdits::CheckPublicSecretsStay(const Entry& excerpt) const {
  if (base_.from_public.empty() || !excerpt.secret) return absl::OkStatus();
  const SecretPaths theirs = SecretsWithin(excerpt.key, base_.from_public.front().secret_paths);
  if (theirs.empty()) return absl::OkStatus();
  const bool was_unset = std::ranges::count(unset_keys_, excerpt.key) > 0 &&
                         EntryIndex(draft_.entries()).Find(excerpt.key) == nullptr;
  const auto is_copied = [&](const auto& secret) {
    const auto ours = excerpt.secret_paths.find(secret.first);
    return ours != excerpt.secret_paths.end() && ours->second == secret.second;
  };
  if (!was_unset && std::ranges::none_of(theirs, is_copied)) return absl::OkStatus();
  return Error(
      reasons::kInvalidField, Quote(excerpt.key),
      " has secrets of the public namespace, which an override cannot keep; set all of it");
}

}  // namespace serin::admin
