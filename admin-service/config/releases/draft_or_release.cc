#include "admin-service/config/releases/draft_or_release.h"

#include <set>
#include <utility>

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/releases/release_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/paths.h"
#include "common/model/limits.h"

namespace serin::admin {

absl::StatusOr<DraftOrRelease> DraftOrRelease::Load(db::Transaction& tx, Namespace ns,
                                                    std::optional<int64_t> release) {
  DraftOrRelease side{std::move(ns), release};
  if (release) {
    ASSIGN_OR_RETURN(side.own, LoadRelease(tx, side.ns, *release));
    return side;
  }
  ASSIGN_OR_RETURN(Draft draft, LoadDraft(tx, side.ns));
  for (Item& item : draft.items) side.own.push_back(std::move(item.entry));
  return side;
}

absl::StatusOr<DraftOrRelease> DraftOrRelease::Named(db::Transaction& tx, const std::string& text,
                                                     bool draft) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseReleaseOrItsOwner(text));
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(tx, name));
  if (name.release != 0) return Load(tx, ns, name.release);
  if (draft) return Load(tx, ns, std::nullopt);
  if (ns.current_release != 0) return Load(tx, ns, ns.current_release);
  return Error(reasons::kNotPublished, ns.name.target(), " has no release yet");
}

ClientView DraftOrRelease::ViewIn(const Preview& preview) const {
  return release ? preview.At(*release, own) : preview.With(RefsTo(own));
}

absl::StatusOr<Content> DraftOrRelease::Whole(db::Transaction& tx) const {
  ASSIGN_OR_RETURN(const Preview preview, Preview::Load(tx, ns));
  return CopyOf(ViewIn(preview).own);
}

absl::StatusOr<Content> DraftOrRelease::Pick(
    db::Transaction& tx, const google::protobuf::RepeatedPtrField<std::string>& keys) const {
  ASSIGN_OR_RETURN(const std::vector<std::string> meant, KeysMeant(ns, keys));
  ASSIGN_OR_RETURN(const Content whole, Whole(tx));
  const EntryIndex served(RefsTo(whole));
  const Entry* file = HasPaths(ns.format()) ? served.Find(kContentKey) : nullptr;
  std::optional<FileKeys> in_file;
  if (file != nullptr && meant != std::vector{file->key}) {
    ASSIGN_OR_RETURN(in_file, FileKeys::Of(ns.format(), file));
  }
  Content picked;
  for (const std::string& key : meant) {
    const Entry* entry = served.Find(key);
    const std::optional<Entry> value =
        entry == nullptr && in_file ? in_file->ValueAt(key, /*reveals=*/true) : std::nullopt;
    if (entry == nullptr && !value) {
      return Error(reasons::kKeyNotFound,
                   release ? absl::StrCat("release ", *release) : "the draft", " of ",
                   ns.name.target(), " has no key ", Quote(key));
    }
    picked.push_back(value ? *value : *entry);
  }
  return picked;
}

absl::StatusOr<ResourceName> ParseReleaseOrItsOwner(const std::string& text) {
  return ResourceName::Parse(text, {NameKind::kRelease, NameKind::kNamespace, NameKind::kBranch});
}

absl::StatusOr<std::vector<std::string>> KeysMeant(
    const Namespace& ns, const google::protobuf::RepeatedPtrField<std::string>& given) {
  RETURN_IF_ERROR(limits::CheckCount("keys", given.size(), limits::kNamespaceKeys));
  std::set<std::string> keys(given.begin(), given.end());
  for (const std::string& key : keys) RETURN_IF_ERROR(limits::CheckKeySize(key));
  const bool has_paths = HasPaths(ns.format());
  if (ns.format() == Format::kProperties || (has_paths && !keys.empty())) {
    if (keys.empty()) return Error(reasons::kInvalidField, "name at least one key");
    // In the order given, which a copy keeps.
    std::vector<std::string> meant;
    for (const std::string& key : given) {
      if (keys.erase(key) > 0) meant.push_back(has_paths ? WithoutQuotedSteps(key) : key);
    }
    return meant;
  }
  keys.erase(std::string(kContentKey));
  if (keys.empty()) return std::vector{std::string(kContentKey)};
  return Error(reasons::kInvalidField, "a ", FormatName(ns.format()),
               " namespace is one file, which is taken whole; name no key");
}

}  // namespace serin::admin
