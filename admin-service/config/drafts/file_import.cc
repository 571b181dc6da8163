#include "admin-service/config/drafts/file_import.h"

#include <utility>
#include <vector>

#include "absl/strings/ascii.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/layering.h"

namespace serin::admin {
namespace {

using Warned = std::vector<std::string>;

Imported AsKeys(const Draft& draft, const Content& keys) {
  return {WithEntries(draft, RefsTo(keys))};
}

// A new copy of the parent's file would change nothing now, and hide the parent's later releases.
Imported AsOneFile(const DraftBase& base, const Draft& draft, const Entry& file) {
  if (draft.items.empty() && SameValue(&file, WholeFileIn(RefsTo(base.inherited)))) {
    return {draft, {kSameAsParent}};
  }
  return {WithEntries(draft, {&file})};
}

absl::StatusOr<Imported> OverThePublicFile(const DraftBase& base, const Draft& draft,
                                           const Entry& file) {
  const absl::StatusOr<Content> keys = KeysBetween(base.format(), nullptr, file);
  if (keys.ok()) return AsKeys(draft, *keys);
  return Error(reasons::kInvalidField, "an override keeps keys, but ", keys.status().message(),
               "; import it as a whole file to hide all of the public one");
}

// `shown` is the file that the draft gives now.
Imported OverTheParent(const DraftBase& base, const Draft& draft, const Entry* shown,
                       const Entry& file) {
  const Format format = base.format();
  const KeySet edited(format, KeysThatDiffer(format, {shown}, {&file}));
  std::vector<std::string> untouched;
  for (const Item& item : draft.items) {
    if (!edited.Meets(item.entry.key)) untouched.push_back(item.entry.key);
  }
  const Content parent = AsWholeFile(format, RefsTo(base.inherited));
  const absl::StatusOr<Content> keys =
      KeysBetween(format, WholeFileIn(RefsTo(parent)), file, untouched);
  if (!keys.ok()) {
    Imported whole = AsOneFile(base, draft, file);
    whole.warnings.push_back(
        absl::StrCat("the branch holds the whole file, since ", keys.status().message()));
    return whole;
  }
  Imported imported = AsKeys(draft, *keys);
  const Content kept = base.OwnFile(imported.draft);
  if (kept.empty() || kept.front().value != file.value) {
    imported.warnings.emplace_back(
        "a branch keeps only the keys that differ; comments, order and layout stay the parent's");
  }
  return imported;
}

absl::StatusOr<Entry> MergedInto(const DraftBase& base, const Entry* shown, const Entry& file) {
  ASSIGN_OR_RETURN(const Content keys, KeysBetween(base.format(), nullptr, file));
  return ApplyKeys(base.format(), shown, RefsTo(keys));
}

}  // namespace

absl::StatusOr<Imported> ImportFile(const DraftBase& base, const Draft& draft, std::string text,
                                    const ImportOptions& options) {
  const Content own = base.OwnFile(draft);
  const Entry* shown = WholeFileIn(RefsTo(own));
  Entry file = FileOfText(std::move(text));
  const absl::string_view bare = absl::StripAsciiWhitespace(*file.value);
  if (bare == kHiddenValue && AreFileKeys(base.format(), draft.entries()) && shown != nullptr &&
      shown->is_wholly_secret())
    return Imported{draft};
  const bool is_keyed_layer =
      (base.is_branch || base.is_override) && WholeFileIn(draft.entries()) == nullptr;
  if (bare.empty() && is_keyed_layer && !options.merge && !options.whole_file) return Imported{};
  if (base.marks.hides_the_file() || bare == kHiddenValue) {
    if (!options.merge) return AsOneFile(base, draft, file);
    return Error(reasons::kInvalidField, "the file is secret as a whole, so it is replaced whole");
  }
  ASSIGN_OR_RETURN(const Outline::Ref outline, Outline::Of(base.format(), *file.value));
  RETURN_IF_ERROR(base.SettleSecrets(shown, file));
  if (options.merge) {
    ASSIGN_OR_RETURN(file, MergedInto(base, shown, file));
  }
  const bool has_parent = shown != nullptr && !base.inherited.empty();
  if (options.whole_file) return Imported{WithEntries(draft, {&file})};
  if (!base.HoldsKeys(draft) || (!has_parent && (!base.is_override || !outline->has_keys))) {
    return AsOneFile(base, draft, file);
  }
  if (SameValue(&file, shown))
    return Imported{draft, draft.items.empty() ? Warned{kSameAsParent} : Warned()};
  return has_parent ? OverTheParent(base, draft, shown, file)
                    : OverThePublicFile(base, draft, file);
}

absl::StatusOr<Imported> SplitFile(const DraftBase& base, const Draft& draft,
                                   const Content& made_over) {
  const Format format = base.format();
  if (!HasPaths(format) || (!base.is_branch && !base.is_override)) {
    return Error(reasons::kInvalidField,
                 "only a branch or an override of YAML or JSON can be turned into keys");
  }
  const Entry* file = WholeFileIn(draft.entries());
  if (file == nullptr) return Imported{draft};
  if (!file->value)
    return Error(reasons::kInvalidField, "the branch deletes the file, which no keys can say");
  if (!base.is_override && base.inherited.empty()) {
    return Error(reasons::kNotPublished, "the parent has no release for keys to be laid over");
  }
  const Content then = FileOver(format, RefsTo(base.from_public), RefsTo(made_over));
  ASSIGN_OR_RETURN(Content keys, KeysBetween(format, WholeFileIn(RefsTo(then)), *file));

  // What the parent has come to agree with would only hide its next change.
  const Content now = base.ServedFile(Draft());
  const KeySet differing(format, KeysThatDiffer(format, RefsTo(now), {file}));
  std::erase_if(keys, [&](const Entry& key) {
    return !differing.Meets(key.key) || (!key.value && base.inherited.empty());
  });
  for (Entry& key : keys) key.base_release = file->base_release;

  Imported split = AsKeys(draft, keys);
  const Content served = base.ServedFile(split.draft);
  const std::vector<std::string> following = KeysThatDiffer(format, {file}, RefsTo(served));
  if (!following.empty()) {
    split.warnings.push_back(
        absl::StrCat("once this is published, its clients get ", QuoteSome(following), " as the ",
                     base.is_branch ? "parent" : "public namespace", " has it"));
  }
  return split;
}

}  // namespace serin::admin
