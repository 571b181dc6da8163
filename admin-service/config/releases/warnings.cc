#include "admin-service/config/releases/warnings.h"

#include <algorithm>
#include <cstddef>
#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/reader_warnings.h"
#include "admin-service/config/releases/release_store.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/file_keys.h"

namespace serin::admin {
namespace {

std::vector<absl::string_view> TrimmedLines(absl::string_view text) {
  std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  for (absl::string_view& line : lines) line = absl::StripAsciiWhitespace(line);
  return lines;
}

bool IsOnlyPunctuation(absl::string_view line) {
  return std::ranges::all_of(line, [](char c) { return absl::ascii_ispunct(c) || c == ' '; });
}

// The numbers of the lines in `proposed` that bring back what a rollback from `withdrawn` to
// `restored` took out. Indentation does not count, nor do lines of only punctuation.
std::vector<size_t> ReturningLines(absl::string_view withdrawn, absl::string_view restored,
                                   absl::string_view proposed) {
  // A line can be in a file many times, so it has returned once it is there more often than now.
  struct Copies {
    size_t withdrawn = 0;
    size_t restored = 0;
    size_t proposed = 0;
  };
  absl::flat_hash_map<absl::string_view, Copies> copies;
  for (const absl::string_view line : TrimmedLines(withdrawn)) {
    if (!IsOnlyPunctuation(line)) ++copies[line].withdrawn;
  }
  for (const absl::string_view line : TrimmedLines(restored)) {
    if (const auto found = copies.find(line); found != copies.end()) ++found->second.restored;
  }
  std::vector<size_t> numbers;
  size_t number = 0;
  for (const absl::string_view line : TrimmedLines(proposed)) {
    ++number;
    const auto found = copies.find(line);
    if (found == copies.end()) continue;
    Copies& count = found->second;
    ++count.proposed;
    if (count.proposed > count.restored && count.proposed <= count.withdrawn) {
      numbers.push_back(number);
    }
  }
  return numbers;
}

std::string BringsBack(int64_t rollback, absl::string_view what) {
  return absl::StrCat("this brings back what was rolled back in release ", rollback, ": ", what);
}

// A file without keys is one value, which any edit changes, so it is compared line by line.
void WarnOfRolledBackLines(const RolledBackValue& withdrawn, const EntryRefs& served,
                           const Entry& proposed, std::vector<std::string>& warnings) {
  constexpr size_t kMostShown = 8;
  // The warning would confirm guesses at a secret file, many lines at a time.
  if (withdrawn.entry.secret || std::ranges::any_of(served, &Entry::secret)) return;
  std::vector<size_t> lines = ReturningLines(
      withdrawn.entry.value.value_or(""), served.empty() ? "" : served.front()->value.value_or(""),
      proposed.value.value_or(""));
  const size_t count = lines.size();
  if (count == 0) return;
  lines.resize(std::min(count, kMostShown));
  std::string what = absl::StrCat(count == 1 ? "line " : "lines ", absl::StrJoin(lines, ", "));
  if (count > lines.size()) absl::StrAppend(&what, " and ", count - lines.size(), " more");
  warnings.push_back(BringsBack(withdrawn.rollback, what));
}

// Returns false for a file that has no keys.
bool WarnOfRolledBackKeys(Format format, const RolledBackValue& withdrawn, const EntryRefs& served,
                          const Entry& proposed, std::vector<std::string>& warnings) {
  const KeyDiff going_out(format, served, {&proposed});
  const absl::StatusOr<FileKeys> bad = FileKeys::Of(format, &withdrawn.entry);
  if (!going_out.is_by_key() || !bad.ok()) return going_out.is_only_layout();
  const EntryIndex in_bad(RefsTo(bad->keys()));
  std::vector<std::string> keys;
  for (const Change& change : going_out.changes()) {
    if (change.after != nullptr && SameValue(change.after, in_bad.Find(change.key())))
      keys.push_back(change.key());
  }
  if (!keys.empty())
    warnings.push_back(BringsBack(withdrawn.rollback, "the value of " + QuoteSome(keys)));
  return true;
}

// `served` is what clients have now.
absl::Status WarnOfRolledBackValues(db::Transaction& tx, const Namespace& ns,
                                    const EntryRefs& served, const std::vector<Change>& changes,
                                    std::vector<std::string>& warnings) {
  std::vector<std::string> keys;
  absl::flat_hash_map<absl::string_view, const Entry*> going_out;
  for (const Change& change : changes) {
    if (change.after == nullptr) continue;
    keys.push_back(change.key());
    going_out[change.key()] = change.after;
  }
  ASSIGN_OR_RETURN(const std::vector<RolledBackValue> withdrawn,
                   LoadRolledBackValues(tx, ns, keys));
  std::map<int64_t, std::vector<std::string>> keys_by_rollback;
  for (const RolledBackValue& value : withdrawn) {
    const auto match = going_out.find(value.entry.key);
    if (match == going_out.end() || !SameValue(match->second, &value.entry)) continue;
    keys_by_rollback[value.rollback].push_back(value.entry.key);
    going_out.erase(match);
  }
  for (const auto& [rollback, returning] : keys_by_rollback) {
    warnings.push_back(
        BringsBack(rollback, ns.format() == Format::kProperties || returning.front() != kContentKey
                                 ? "the value of " + QuoteSome(returning)
                                 : "the whole file"));
  }
  const auto file = going_out.find(kContentKey);
  if (ns.format() == Format::kProperties || file == going_out.end() || withdrawn.empty() ||
      withdrawn.front().rollback != ns.current_release) {
    return absl::OkStatus();
  }
  if (!WarnOfRolledBackKeys(ns.format(), withdrawn.front(), served, *file->second, warnings)) {
    WarnOfRolledBackLines(withdrawn.front(), served, *file->second, warnings);
  }
  return absl::OkStatus();
}

void WarnOfIdleOverrides(Format format, const EntryRefs& inherited, const ClientView& next,
                         const EntryRefs& proposed, std::vector<std::string>& warnings) {
  if (inherited.empty()) return;
  const KeySet effective(format, KeysThatDiffer(format, inherited, next.own));
  std::vector<std::string> keys;
  for (const Entry* entry : proposed) {
    if (entry->value && !effective.Meets(entry->key)) keys.push_back(entry->key);
  }
  if (keys.empty()) return;
  warnings.push_back(absl::StrCat("the branch overrides ", QuoteSome(keys),
                                  " with the parent's own value, which will hide the ",
                                  "parent's later changes; inherit a key to drop its override"));
}

void WarnOfWholeFile(const Namespace& ns, const ClientView& next, const EntryRefs& proposed,
                     std::vector<std::string>& warnings) {
  if (!HoldsWholeFile(ns, proposed) || next.layers.size() < 2) return;
  const Entry* file = WholeFileIn(proposed);
  const absl::StatusOr<FileKeys> keys = FileKeys::Of(ns.format(), file);
  const bool can_be_split = file->value && keys.ok() && keys->has_keys();
  warnings.push_back(
      absl::StrCat(ns.name.target(), " holds the whole file, so its clients get none of the ",
                   ns.parent != nullptr ? "parent's" : "public namespace's", " changes",
                   can_be_split ? "; split it into keys to have them follow" : ""));
}

// Clusters are never merged key by key, which surprises people once per cluster.
void WarnOfLeavingTheFallback(const Namespace& ns, const ReleaseViews& views,
                              std::vector<std::string>& warnings) {
  const auto is_followed = [&ns](const Layer& layer) {
    return !layer.is_public && !absl::StartsWith(layer.current.release->name, ns.root().name.str());
  };
  if (std::ranges::none_of(views.now.layers, is_followed)) return;
  std::vector<std::string> lost;
  const KeyDiff diff(ns.format(), views.now.entries, views.next.entries);
  for (const Change& change : diff.changes()) {
    if (change.after == nullptr) lost.push_back(change.key());
  }
  warnings.push_back(absl::StrCat(
      "cluster ", ns.name.cluster.str(), " has been served the default cluster's release; clients ",
      "that get this one stop following it", lost.empty() ? "" : ", and lose ", QuoteSome(lost),
      ". No rollback makes them follow it again; ", FirstReleaseUndoAdvice(ns)));
}

}  // namespace

absl::Status WarnOfUnseenEdits(db::Transaction& tx, const Preview& preview,
                               const ReleaseViews& views, const EntryRefs& released,
                               const EntryRefs& proposed, std::vector<std::string>& warnings) {
  const Format format = preview.format();
  const KeySet in_diff(format, KeysThatDiffer(format, views.now.entries, views.next.entries));
  const auto unseen = [&](const EntryRefs& before, const EntryRefs& after) {
    std::vector<std::string> keys = KeysThatDiffer(format, before, after);
    std::erase_if(keys, [&](const std::string& key) { return in_diff.Meets(key); });
    return keys;
  };
  const auto edited = unseen(views.now.own, views.next.own);
  if (edited.empty()) return absl::OkStatus();
  warnings.push_back(absl::StrCat("the edit of ", QuoteSome(edited), " changes no value here, ",
                                  "but decides whether it follows the public namespace"));
  ASSIGN_OR_RETURN(const std::vector<Preview> others, preview.InOtherClusters(tx));
  for (const Preview& there : others) {
    const ClientView now = there.With(released);
    const ClientView next = there.With(proposed);
    const std::vector<std::string> keys = unseen(now.entries, next.entries);
    if (keys.empty()) continue;
    warnings.push_back(absl::StrCat("this changes ", QuoteSome(keys), " for clients in cluster ",
                                    there.cluster().str(), ", where the public namespace differs"));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> WarningsFor(db::Transaction& tx, const Namespace& ns,
                                                     const Preview& preview,
                                                     const ReleaseViews& views,
                                                     const EntryRefs& released,
                                                     const EntryRefs& proposed) {
  std::vector<std::string> warnings =
      WarnOfReaders(ns.format(), views.now.entries, views.next.entries);
  RETURN_IF_ERROR(
      WarnOfRolledBackValues(tx, ns, views.now.entries, Compare(released, proposed), warnings));
  WarnOfIdleOverrides(ns.format(), preview.parent(), views.next, proposed, warnings);
  WarnOfWholeFile(ns, views.next, proposed, warnings);
  if (ns.is_override())
    RETURN_IF_ERROR(WarnOfUnseenEdits(tx, preview, views, released, proposed, warnings));
  WarnOfLeavingTheFallback(ns, views, warnings);
  return warnings;
}

std::string FirstReleaseUndoAdvice(const Namespace& ns) {
  const ResourceName& name = ns.name;
  if (ns.parent != nullptr) {
    return absl::StrCat("abandon the branch ", name.target(),
                        " to return its clients to what they had");
  }
  if (ns.is_override()) return absl::StrCat("remove the override ", name.target(), " to undo it");
  if (name.cluster == DefaultCluster()) return "edit the draft and publish again";
  const ResourceName cluster{.app = name.app, .env = name.env, .cluster = name.cluster};
  return absl::StrCat("delete the cluster ", cluster.target(),
                      " to return its clients to the default cluster, in every namespace");
}

}  // namespace serin::admin
