#include "common/model/files/secret_paths.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/outline.h"
#include "common/model/files/paths.h"
#include "common/model/files/splices.h"
#include "common/model/files/writer.h"
#include "common/model/formats/profiles.h"

// NOLINTBEGIN(misc-no-recursion): as deep as a tree, which CheckSyntax bounds.
namespace serin {
namespace {

// Without its indices, and with a dot before it so that it cannot be kContentKey.
std::string AnyItemOf(absl::string_view path) {
  std::string general = ".";
  if (absl::ConsumePrefix(&path, kOwnContentKey)) general += std::string(kContentKey);
  while (!path.empty()) {
    if (ConsumeIndex(path)) {
      general += "[]";
    } else {
      general += path.front();
      path.remove_prefix(1);
    }
  }
  return general;
}

bool HasAliasAsKey(const Tree& tree) {
  return tree.has_alias_as_key ||
         std::ranges::any_of(tree.items,
                             [](const Tree::Ref& item) { return HasAliasAsKey(*item); }) ||
         std::ranges::any_of(tree.members,
                             [](const auto& member) { return HasAliasAsKey(*member.second); });
}

// Such a value is in the text, but at no path, so nothing would mask it.
bool HasShadowedValue(const Tree& tree) {
  absl::flat_hash_set<const Tree*> values;
  for (const auto& [name, value] : tree.members) {
    if (HasShadowedValue(*value)) return true;
    if (!tree.inline_merges.empty()) values.insert(value.get());
  }
  const auto is_lost = [&values](const auto& member) {
    return !values.contains(member.second.get());
  };
  const auto loses_one = [&](const Tree::Ref& merged) {
    return std::ranges::any_of(merged->members, is_lost) || HasShadowedValue(*merged);
  };
  return tree.has_repeated_key || std::ranges::any_of(tree.inline_merges, loses_one) ||
         std::ranges::any_of(tree.items,
                             [](const Tree::Ref& item) { return HasShadowedValue(*item); });
}

// Masking hides a span, and a path is what stays secret through edits, so the two must agree.
absl::Status CheckSecretsStandAlone(const Outline& outline,
                                    const absl::flat_hash_map<const Tree*, std::string>& hidden,
                                    const SecretPaths& paths) {
  if (hidden.empty()) return absl::OkStatus();
  if (std::ranges::any_of(outline.documents,
                          [](const Tree::Ref& tree) { return HasAliasAsKey(*tree); })) {
    return Error(reasons::kInvalidField, "a file with a secret key cannot have an alias as a key");
  }
  absl::Status status;
  outline.VisitScalars([&](const Outline::Scalar& scalar) {
    const auto shared = hidden.find(&scalar.tree);
    if (shared == hidden.end() || paths.contains(scalar.path) || !status.ok()) return;
    status = Error(reasons::kInvalidField, Quote(scalar.path), " shares the value of the secret ",
                   Quote(shared->second), " through an alias or a << merge; mark both as secret");
  });
  return status;
}

absl::Status ConcealPaths(const SecretMarks& marks, Entry& entry, StampMaker new_stamp) {
  const SecretPaths earlier = std::exchange(entry.secret_paths, {});
  ASSIGN_OR_RETURN(const Outline::Ref outline, Outline::Of(marks.format(), *entry.value));
  if (std::ranges::any_of(outline->documents,
                          [](const Tree::Ref& tree) { return HasShadowedValue(*tree); })) {
    return Error(reasons::kInvalidField,
                 "a file with secret keys cannot repeat a key, nor set one that a << merge beside "
                 "it writes out; edit the text to have it once");
  }
  SecretPaths paths;
  absl::flat_hash_map<const Tree*, std::string> hidden;
  outline->VisitScalars([&](const Outline::Scalar& scalar) {
    const auto known = earlier.find(scalar.path);
    if (scalar.tree.is_null() || (known == earlier.end() && !marks.Covers(scalar.path))) return;
    const bool has_stamp = known != earlier.end() && !known->second.empty();
    paths[scalar.path] = has_stamp ? known->second : new_stamp(scalar.path, scalar.tree.scalar);
    hidden.try_emplace(&scalar.tree, scalar.path);
  });
  RETURN_IF_ERROR(CheckSecretsStandAlone(*outline, hidden, paths));
  entry.secret_paths = std::move(paths);
  return absl::OkStatus();
}

// Puts the secrets of one text in the place of another's placeholders.
class SecretKeeper {
 public:
  SecretKeeper(const Entry& before, Outline::Ref real, Outline::Ref masked)
      : before_(before), real_(std::move(real)), masked_(std::move(masked)) {
    real_->VisitScalars([this](const Outline::Scalar& scalar) {
      if (before_.secret_paths.contains(scalar.path) ||
          absl::StrContains(scalar.tree.scalar, kHiddenValue)) {
        kept_[scalar.path].values.push_back(&scalar.tree);
      }
    });
    masked_->VisitScalars([this](const Outline::Scalar& scalar) {
      if (const auto kept = kept_.find(scalar.path); kept != kept_.end())
        kept->second.lists = scalar.lists;
    });
  }

  absl::Status Keep(const Outline& typed, Entry& after) {
    absl::Status status;
    typed.VisitScalars([&](const Outline::Scalar& scalar) {
      if (status.ok()) status = Add(scalar);
    });
    RETURN_IF_ERROR(status);
    for (const auto& [path, kept] : kept_) {
      const auto stamp = before_.secret_paths.find(path);
      if (kept.placeholders == 0 || stamp == before_.secret_paths.end()) continue;
      after.secret_paths[path] = kept.is_written ? "" : stamp->second;
      after.secret = true;
    }
    // As it was written, unless that reads otherwise where it is now.
    for (const bool as_written : {true, false}) {
      const std::string text = Restored(typed, as_written);
      if (!ReadsAsMeant(typed, text)) continue;
      after.value = text;
      return absl::OkStatus();
    }
    return Error(reasons::kInvalidField, "the secrets cannot be put back into this text");
  }

 private:
  struct Kept {
    // Several documents may have the path.
    std::vector<const Tree*> values;
    std::vector<std::pair<const Tree*, size_t>> lists;
    size_t seen = 0;
    size_t placeholders = 0;
    bool is_written = false;
  };

  absl::Status Add(const Outline::Scalar& scalar) {
    const auto found = kept_.find(scalar.path);
    const bool has_placeholder = absl::StrContains(scalar.tree.scalar, kHiddenValue);
    if (found == kept_.end()) {
      if (!has_placeholder) return absl::OkStatus();
      return Error(reasons::kInvalidField, "the value of ", Quote(scalar.path), " has ",
                   kHiddenValue,
                   ", which stands for a secret that this draft does not have; give the value "
                   "itself, or leave the key out");
    }
    Kept& kept = found->second;
    const Tree* old = kept.values[std::min(kept.seen++, kept.values.size() - 1)];
    kept.is_written |= !has_placeholder;
    if (!has_placeholder || !before_.secret_paths.contains(scalar.path)) return absl::OkStatus();
    if (scalar.tree.scalar != kHiddenValue) {
      return Error(reasons::kInvalidField, "the secret ", Quote(scalar.path),
                   " can only be kept or replaced as a whole; write ", kHiddenValue,
                   " alone, or the new value without it");
    }
    for (size_t i = 0; i < std::min(scalar.lists.size(), kept.lists.size()); ++i) {
      if (IsSameItem(*kept.lists[i].first, *scalar.lists[i].first, scalar.lists[i].second))
        continue;
      return Error(reasons::kInvalidField, "the items around ", Quote(scalar.path),
                   " have moved, so it is not clear which secret ", kHiddenValue,
                   " stands for; give the value itself");
    }
    ++kept.placeholders;
    secrets_.try_emplace(&scalar.tree, old);
    return absl::OkStatus();
  }

  // An item that has changed is taken to be the one at its index, unless items came, went or moved.
  bool IsSameItem(const Tree& old, const Tree& list, size_t index) {
    const Tree& item = *list.items[index];
    const auto [verdict, is_new] = is_same_item_.try_emplace(&item, true);
    if (!is_new || (index < old.items.size() && SameTree(*old.items[index], item, real_->format)))
      return verdict->second;
    auto& old_items = items_of_[&old];
    if (old_items.empty()) {
      for (const Tree::Ref& other : old.items) old_items.insert(ShownValue(*other, real_->format));
    }
    return verdict->second = old.items.size() == list.items.size() &&
                             !old_items.contains(ShownValue(item, real_->format));
  }

  std::string Restored(const Outline& typed, bool as_written) const {
    std::vector<Splice> splices;
    splices.reserve(secrets_.size());
    for (const auto& [placeholder, secret] : secrets_) {
      splices.push_back({placeholder->span,
                         as_written ? real_->text.substr(secret->span.begin, secret->span.size())
                                    : TreeWriter{typed.format}.FlowWithoutTag(*secret)});
    }
    return Spliced(typed.text, std::move(splices)).value_or("");
  }

  bool ReadsAsMeant(const Outline& typed, const std::string& text) const {
    const absl::StatusOr<Outline::Ref> restored = Outline::Of(typed.format, text);
    if (!restored.ok()) return false;
    const auto scalars_of = [this](const Outline& outline) {
      std::vector<std::pair<std::string, std::string>> scalars;
      outline.VisitScalars([&](const Outline::Scalar& scalar) {
        const auto secret = secrets_.find(&scalar.tree);
        scalars.emplace_back(scalar.path,
                             (secret == secrets_.end() ? &scalar.tree : secret->second)->scalar);
      });
      return scalars;
    };
    return scalars_of(**restored) == scalars_of(typed);
  }

  const Entry& before_;
  const Outline::Ref real_;
  const Outline::Ref masked_;
  absl::flat_hash_map<std::string, Kept> kept_;
  // By their placeholders.
  absl::flat_hash_map<const Tree*, const Tree*> secrets_;
  absl::flat_hash_map<const Tree*, bool> is_same_item_;
  absl::flat_hash_map<const Tree*, absl::flat_hash_set<std::string>> items_of_;
};

}  // namespace

SecretMarks::SecretMarks(Format format, const std::vector<std::string>& marks) : format_(format) {
  for (const std::string& mark : marks) {
    marks_[HasPaths(format) && mark != kContentKey ? AnyItemOf(mark) : mark].push_back(mark);
  }
}

std::vector<std::string> SecretMarks::Over(absl::string_view key) const {
  std::vector<std::string> over;
  const auto add = [&](absl::string_view matched) {
    const auto found = marks_.find(matched);
    if (found != marks_.end()) over.insert(over.end(), found->second.begin(), found->second.end());
  };
  if (!HasPaths(format_)) {
    add(key);
    if (const auto [condition, bare] = SplitProfile(key); !condition.empty()) add(bare);
    return over;
  }
  const std::string path = AnyItemOf(key);
  // A profile's name may have dots too.
  for (size_t start = 0; start != std::string::npos; start = path.find('.', start + 1)) {
    for (size_t end = start; end < path.size();) {
      end = std::min(path.find_first_of(".[", end + 1), path.size());
      add(absl::string_view(path).substr(start, end - start));
    }
    if (!absl::StartsWith(key, "%")) break;
  }
  return over;
}

absl::Status Conceal(const SecretMarks& marks, Entry& entry, StampMaker new_stamp) {
  if (!entry.value || !HasPaths(marks.format()) || marks.hides_the_file()) {
    entry.secret = entry.value && marks.Covers(entry.key);
    entry.secret_paths.clear();
    return absl::OkStatus();
  }
  if (entry.is_wholly_secret() || (marks.empty() && !entry.secret)) return absl::OkStatus();
  const absl::Status status = ConcealPaths(marks, entry, new_stamp);
  entry.secret = !status.ok() || !entry.secret_paths.empty();
  return status;
}

bool HasMarkedValue(const SecretMarks& marks, const Entry& entry, bool secret) {
  if (!entry.value) return false;
  if (!HasPaths(marks.format()) || marks.hides_the_file()) {
    return entry.is_wholly_secret() == secret && marks.Covers(entry.key);
  }
  const absl::StatusOr<Outline::Ref> outline = Outline::Of(marks.format(), *entry.value);
  if (!outline.ok()) return entry.secret == secret;
  bool found = false;
  (*outline)->VisitScalars([&](const Outline::Scalar& scalar) {
    const bool is_secret = entry.is_wholly_secret() || entry.secret_paths.contains(scalar.path);
    found = found || (is_secret == secret && !scalar.tree.is_null() && marks.Covers(scalar.path));
  });
  return found;
}

std::vector<std::string> SecretsIn(Format format, const Entry& entry) {
  if (!entry.secret || !entry.value) return {};
  if (entry.is_wholly_secret() || !HasPaths(format)) return {*entry.value};
  const absl::StatusOr<Outline::Ref> outline = Outline::Of(format, *entry.value);
  if (!outline.ok()) return {*entry.value};
  std::vector<std::string> secrets;
  (*outline)->VisitScalars([&](const Outline::Scalar& scalar) {
    if (entry.secret_paths.contains(scalar.path)) secrets.push_back(scalar.tree.scalar);
  });
  return secrets;
}

std::string Masked(Format format, const Entry& entry) {
  if (!entry.secret || !entry.value) return entry.value.value_or("");
  if (entry.secret_paths.empty() || !HasPaths(format)) return kHiddenValue;
  const absl::StatusOr<Outline::Ref> outline = Outline::Of(format, *entry.value);
  if (!outline.ok()) return kHiddenValue;
  const std::string placeholder = format == Format::kJson ? Quote(kHiddenValue) : kHiddenValue;
  std::vector<Splice> splices;
  absl::flat_hash_set<const Tree*> masked;
  (*outline)->VisitScalars([&](const Outline::Scalar& scalar) {
    if (scalar.tree.is_null() || !entry.secret_paths.contains(scalar.path)) return;
    if (masked.insert(&scalar.tree).second) splices.push_back({scalar.tree.span, placeholder});
  });
  return Spliced(*entry.value, std::move(splices)).value_or(kHiddenValue);
}

absl::Status KeepHiddenPaths(Format format, const Entry* before, Entry& after) {
  if (!absl::StrContains(*after.value, kHiddenValue)) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Outline::Ref typed, Outline::Of(format, *after.value));
  const bool has_text = before != nullptr && before->value && !before->is_wholly_secret() &&
                        Outline::Of(format, *before->value).ok();
  const Entry old = has_text ? *before : Entry{.value = ""};
  ASSIGN_OR_RETURN(Outline::Ref real, Outline::Of(format, *old.value));
  ASSIGN_OR_RETURN(Outline::Ref masked, Outline::Of(format, Masked(format, old)));
  return SecretKeeper(old, std::move(real), std::move(masked)).Keep(*typed, after);
}

SecretPaths SharedSecrets(const Outline& outline, const SecretPaths& paths) {
  SecretPaths shared;
  if (paths.empty()) return shared;
  absl::flat_hash_map<const Tree*, std::string> first_paths;
  outline.VisitScalars([&](const Outline::Scalar& scalar) {
    if (!paths.contains(scalar.path)) return;
    const auto [first, is_new] = first_paths.try_emplace(&scalar.tree, scalar.path);
    if (is_new) return;
    shared[first->second] = paths.at(first->second);
    shared[scalar.path] = paths.at(scalar.path);
  });
  return shared;
}

absl::Status CheckKeepsSharedSecrets(const SecretPaths& shared, const SecretPaths& after) {
  for (const auto& [path, stamp] : shared) {
    if (const auto now = after.find(path); now != after.end() && now->second == stamp) continue;
    return Error(reasons::kInvalidField, "the secret ", Quote(path),
                 " is shared through an alias, so only the file's text can change it");
  }
  return absl::OkStatus();
}

void DropStamps(absl::string_view path, SecretPaths& paths) {
  for (const auto& [written, stamp] : SecretsWithin(path, paths)) paths[written].clear();
}

SecretPaths SecretsWithin(absl::string_view path, const SecretPaths& paths) {
  SecretPaths within;
  for (auto next = paths.lower_bound(path);
       next != paths.end() && absl::StartsWith(next->first, path); ++next) {
    if (IsWithin(next->first, path)) within.insert(*next);
  }
  if (path == kOwnContentKey) within.merge(SecretsWithin(kContentKey, paths));
  return within;
}

void PruneSecretPaths(Format format, Entry& entry) {
  if (entry.secret_paths.empty()) return;
  const SecretPaths all = std::exchange(entry.secret_paths, {});
  const absl::StatusOr<Outline::Ref> outline = Outline::Of(format, *entry.value);
  entry.secret = true;
  if (!outline.ok()) return;
  (*outline)->VisitScalars([&](const Outline::Scalar& scalar) {
    const auto found = all.find(scalar.path);
    if (found != all.end() && !scalar.tree.is_null()) entry.secret_paths.insert(*found);
  });
  entry.secret = !entry.secret_paths.empty();
}

}  // namespace serin
// NOLINTEND(misc-no-recursion)
