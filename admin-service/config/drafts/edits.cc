#include "admin-service/config/drafts/edits.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/match.h"

#include "admin-service/config/drafts/file_import.h"
#include "admin-service/config/drafts/path_edits.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/paths.h"
#include "common/model/formats/sections.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

// Each run of edits of one kind writes the file anew.
constexpr size_t kMostRuns = 20;

enum class EditKind : uint8_t { kOfPath, kOfInheritance, kOfFile };

using EditRun = std::ranges::subrange<Edits::const_iterator>;

const std::string& KeyOf(const v1::Edit& edit) {
  if (edit.has_set()) return edit.set().key();
  return edit.has_unset() ? edit.unset() : edit.inherit();
}

EditKind KindOf(const v1::Edit& edit) {
  if (KeyOf(edit) == kContentKey || edit.action_case() == v1::Edit::ACTION_NOT_SET)
    return EditKind::kOfFile;
  return edit.has_inherit() ? EditKind::kOfInheritance : EditKind::kOfPath;
}

absl::StatusOr<Draft> EditPaths(const DraftBase& base, Draft draft, EditRun edits) {
  ASSIGN_OR_RETURN(PathEdits paths, PathEdits::Begin(base, std::move(draft)));
  for (const v1::Edit& edit : edits) {
    RETURN_IF_ERROR(edit.has_set() ? paths.Set(edit.set()) : paths.Unset(edit.unset()));
  }
  return std::move(paths).Finish();
}

absl::StatusOr<Draft> InheritPaths(const DraftBase& base, Draft draft, EditRun edits) {
  if (!base.is_branch)
    return Error(reasons::kInvalidField, "only a branch has a parent to inherit a key from");
  if (!base.HoldsKeys(draft)) {
    return Error(reasons::kInvalidField,
                 "the branch holds the whole file; split it into keys first");
  }
  std::set<std::string> keys;
  for (const Item& item : draft.items) keys.insert(item.entry.key);
  for (const v1::Edit& edit : edits) {
    const std::string path = WithoutQuotedSteps(edit.inherit());
    const size_t before = keys.size();
    keys.erase(path);
    keys.erase(keys.lower_bound(path + "."), keys.lower_bound(path + "/"));
    if (keys.size() < before) continue;
    return Error(reasons::kKeyNotFound, "the branch does not override ", Quote(path),
                 absl::StrContains(path, '[') ? "; a list is inherited whole" : "");
  }
  std::erase_if(draft.items, [&keys](const Item& item) { return !keys.contains(item.entry.key); });
  return draft;
}

// Whoever sets `content` to a word, in a file that has a key of that name, means that key.
absl::Status CheckIsMeantAsFile(Format format, const Content& own, const std::string& text) {
  const absl::StatusOr<Outline::Ref> typed = Outline::Of(format, text);
  absl::StatusOr<FileKeys> keys = FileKeys::Of(format, WholeFileIn(RefsTo(own)));
  const bool is_a_word = typed.ok() && (*typed)->documents.size() == 1 &&
                         (*typed)->documents[0]->kind == Tree::Kind::kScalar;
  if (!is_a_word || !keys.ok() || !keys->ValueAt(std::string(kOwnContentKey), /*reveals=*/false))
    return absl::OkStatus();
  return Error(reasons::kInvalidField, Quote(kContentKey),
               " is the whole file; its own key of that name is ", Quote(kOwnContentKey));
}

// Applies the edit to the draft as one file, and imports the text that it sets.
absl::Status EditFile(const DraftBase& base, const v1::Edit& edit, Imported& edited) {
  const Content own = base.OwnFile(edited.draft);
  const Content parent = base.OwnFile(Draft());
  const bool has_keys = AreFileKeys(base.format(), edited.draft.entries());
  Edits one;
  *one.Add() = edit;
  ASSIGN_OR_RETURN(Draft whole, ApplyEdits(has_keys ? Draft{{{FileOfText("")}}} : edited.draft, one,
                                           base.is_branch ? &parent : nullptr));
  if (!edit.has_set()) {
    edited.draft = std::move(whole);
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(CheckIsMeantAsFile(base.format(), own, edit.set().value()));
  ASSIGN_OR_RETURN(Imported imported, ImportFile(base, edited.draft, edit.set().value(), {}));
  edited.draft = WithEntries(std::move(whole), imported.draft.entries());
  std::ranges::move(imported.warnings, std::back_inserter(edited.warnings));
  return absl::OkStatus();
}

absl::StatusOr<Imported> EditFileDraft(const DraftBase& base, Draft draft, const Edits& edits) {
  Imported edited{std::move(draft)};
  size_t runs = 0;
  for (auto first = edits.begin(); first != edits.end();) {
    RETURN_IF_ERROR(limits::CheckCount("runs of one kind of edit to a file", ++runs, kMostRuns));
    const EditKind kind = KindOf(*first);
    if (kind == EditKind::kOfFile) {
      RETURN_IF_ERROR(EditFile(base, *first++, edited));
      continue;
    }
    const EditRun run(first, std::find_if(first, edits.end(), [kind](const v1::Edit& edit) {
                        return KindOf(edit) != kind;
                      }));
    const auto apply = kind == EditKind::kOfPath ? EditPaths : InheritPaths;
    ASSIGN_OR_RETURN(edited.draft, apply(base, std::move(edited.draft), run));
    first = run.end();
  }
  return edited;
}

absl::StatusOr<std::string> ConditionFor(Format format, const std::string& profile) {
  if (format != Format::kProperties && format != Format::kYaml) {
    return Error(reasons::kInvalidField, "only properties and YAML have sections for profiles");
  }
  std::string condition = NormalCondition(profile);
  const size_t platform = absl::string_view(condition).find(kPlatformPrefix);
  if (platform != std::string::npos && (ProfilesIn(condition.substr(platform)).size() > 1 ||
                                        KeysOfCondition(condition).back().first == kProfileKey)) {
    return Error(reasons::kInvalidField, "name one platform, and last, as in prod&",
                 kPlatformPrefix, "kubernetes");
  }
  if (!ProfilesIn(condition).empty() && !absl::StrContains(condition, '.')) return condition;
  return Error(reasons::kInvalidField, "the profile ", Quote(profile),
               " needs a name without dots");
}

void MoveIntoProfile(const std::string& condition, v1::Edit& edit) {
  const std::string key = InProfile(condition, KeyOf(edit));
  if (edit.has_set()) edit.mutable_set()->set_key(key);
  if (edit.has_unset()) edit.set_unset(key);
  if (edit.has_inherit()) edit.set_inherit(key);
}

}  // namespace

absl::StatusOr<Imported> EditedDraft(const DraftBase& base, Draft draft, Edits edits,
                                     const std::string& profile) {
  // Enough to remove every key and set as many others.
  RETURN_IF_ERROR(limits::CheckCount("edits", edits.size(), 2 * limits::kNamespaceKeys));
  if (!profile.empty()) {
    ASSIGN_OR_RETURN(const std::string condition, ConditionFor(base.format(), profile));
    for (v1::Edit& edit : edits) MoveIntoProfile(condition, edit);
    if (base.format() == Format::kProperties && std::ranges::any_of(edits, &v1::Edit::has_set)) {
      draft = WithSection(base, std::move(draft), condition);
    }
  }
  if (HasPaths(base.format())) return EditFileDraft(base, std::move(draft), edits);
  ASSIGN_OR_RETURN(draft,
                   ApplyEdits(std::move(draft), edits, base.is_branch ? &base.inherited : nullptr));
  return Imported{std::move(draft)};
}

Draft WithSection(const DraftBase& base, Draft draft, absl::string_view condition) {
  const std::string key = SectionKey(condition);
  int last = 0;
  for (const Entry* entry : Overlay(RefsTo(base.inherited), draft.entries())) {
    const std::optional<int> number = SectionNumber(entry->key, *entry->value);
    if (number && entry->key == key) return draft;
    last = std::max(last, number.value_or(0));
  }
  return MergeItems(std::move(draft), {{.entry = {key, SectionValue(int64_t{last} + 1)}}});
}

}  // namespace serin::admin
