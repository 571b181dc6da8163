#include "common/model/files/merge.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"

#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/file_keys.h"
#include "common/model/files/layering.h"
#include "common/model/files/line_changes.h"
#include "common/model/files/secret_paths.h"
#include "common/model/files/splices.h"
#include "common/model/formats/lines.h"
#include "common/model/formats/syntax.h"

namespace serin {
namespace {

// Line ends are no difference, since an editor may change them all.
struct SplitText {
  explicit SplitText(const Entry& file) {
    for (Lines next(*file.value); next.Next();) {
      lines.push_back(next.text());
      endings.push_back(next.ending());
    }
  }

  bool ends_in_mid_line() const { return !endings.empty() && endings.back().empty(); }

  TextLines lines;
  TextLines endings;
};

// Walks through one side's changes to the base.
struct ChangeCursor {
  bool is_done() const { return next == changes.size(); }
  // The line of this side that is at the base's `line`, which no passed change comes after.
  size_t LineAt(size_t line) const {
    return next == 0 ? line : line - changes[next - 1].end.before + changes[next - 1].end.after;
  }
  // The base's lines that the next change replaces.
  std::pair<size_t, size_t> range() const {
    return is_done() ? std::pair(SIZE_MAX, SIZE_MAX)
                     : std::pair(changes[next].start.before, changes[next].end.before);
  }
  // Takes the next change if it has a line of `group`, or adds lines at the same place.
  bool Join(std::pair<size_t, size_t>& group) {
    if (range() != group && range().first >= group.second) return false;
    group.second = std::max(group.second, range().second);
    ++next;
    return true;
  }

  std::vector<Replacement> changes;
  size_t next = 0;
};

MergedFile MergeLines(const Entry& base_file, const Entry& our_file, const Entry& their_file,
                      MergeSide winner) {
  const SplitText base(base_file);
  const SplitText ours(our_file);
  const SplitText theirs(their_file);
  const absl::string_view ending = LineEndOf(*our_file.value);
  MergedFile merged{FileOfText("")};
  size_t last_ending = 0;
  const auto add = [&](const SplitText& side, size_t from, size_t to) {
    for (size_t i = from; i < to; ++i) {
      const absl::string_view own =
          &side == &ours && !ours.endings[i].empty() ? ours.endings[i] : ending;
      absl::StrAppend(&*merged.file.value, side.lines[i], own);
      last_ending = own.size();
    }
  };

  ChangeCursor in_ours{FindReplacements(base.lines, ours.lines)};
  ChangeCursor in_theirs{FindReplacements(base.lines, theirs.lines)};
  size_t copied = 0;
  while (!in_theirs.is_done()) {
    std::pair<size_t, size_t> group = std::min(in_ours.range(), in_theirs.range());
    const size_t our_start = in_ours.LineAt(group.first);
    const size_t their_start = in_theirs.LineAt(group.first);
    const auto passed = std::pair(in_ours.next, in_theirs.next);
    while (in_ours.Join(group) || in_theirs.Join(group)) {
    }
    const size_t our_end = in_ours.LineAt(group.second);
    const size_t their_end = in_theirs.LineAt(group.second);
    const bool agree = std::ranges::equal(
        absl::MakeSpan(ours.lines).subspan(our_start, our_end - our_start),
        absl::MakeSpan(theirs.lines).subspan(their_start, their_end - their_start));
    if (agree || in_theirs.next == passed.second) continue;
    if (in_ours.next != passed.first) {
      merged.conflicts.push_back(absl::StrCat("line ", our_start + 1));
      if (winner == MergeSide::kOurs) continue;
    }
    add(ours, std::exchange(copied, our_end), our_start);
    add(theirs, their_start, their_end);
  }
  add(ours, copied, ours.lines.size());
  const SplitText& decides = theirs.ends_in_mid_line() == base.ends_in_mid_line() ? ours : theirs;
  if (decides.ends_in_mid_line())
    merged.file.value->resize(merged.file.value->size() - last_ending);
  return merged;
}

absl::StatusOr<MergedFile> MergeKeys(Format format, const Entry& base, const Entry& ours,
                                     const Entry& theirs, MergeSide winner) {
  ASSIGN_OR_RETURN(const Content carried, KeysBetween(format, &base, theirs));
  ASSIGN_OR_RETURN(const FileKeys in_base, FileKeys::Of(format, &base));
  ASSIGN_OR_RETURN(const FileKeys in_ours, FileKeys::Of(format, &ours));
  ASSIGN_OR_RETURN(const FileKeys in_theirs, FileKeys::Of(format, &theirs));
  const EntryIndex our_keys(RefsTo(in_ours.keys()));
  const EntryIndex their_keys(RefsTo(in_theirs.keys()));
  std::vector<std::string> edited;
  for (const Change& change : Compare(RefsTo(in_base.keys()), RefsTo(in_ours.keys()))) {
    if (!SameValue(change.after, their_keys.Find(change.key()))) edited.push_back(change.key());
  }
  const KeySet ours_alone(format, edited);
  MergedFile merged;
  EntryRefs edits;
  for (const Entry& key : carried) {
    if (SameValue(our_keys.Find(key.key), their_keys.Find(key.key))) continue;
    const bool conflicts = ours_alone.Meets(key.key);
    if (conflicts) merged.conflicts.push_back(Quote(key.key));
    if (!conflicts || winner == MergeSide::kTheirs) edits.push_back(&key);
  }
  ASSIGN_OR_RETURN(merged.file, ApplyKeys(format, &ours, edits));

  // Lines also carry comments and the order of keys, so they win if they say the same.
  ASSIGN_OR_RETURN(const Outline::Ref by_key, Outline::Of(format, *merged.file.value));
  MergedFile lines = MergeLines(base, ours, theirs, MergeSide::kOurs);
  const absl::StatusOr<Outline::Ref> by_line = Outline::Of(format, *lines.file.value);
  if (by_line.ok() && SameDocuments((*by_line)->documents, by_key->documents, format)) {
    merged.file = {.key = ours.key,
                   .value = std::move(lines.file.value),
                   .secret = merged.file.secret,
                   .secret_paths = merged.file.secret_paths};
  }
  return merged;
}

MergedFile MergeDifferentFiles(Format format, const Entry& base, const Entry& ours,
                               const Entry& theirs, MergeSide winner) {
  MergedFile whole{winner == MergeSide::kOurs ? ours : theirs, {"the file"}};
  for (const Entry* file : {&base, &ours, &theirs}) {
    if (!file->value || file->is_wholly_secret()) return whole;
  }
  if (auto by_key = MergeKeys(format, base, ours, theirs, winner); by_key.ok())
    return *std::move(by_key);
  MergedFile merged = MergeLines(base, ours, theirs, winner);
  // Lines could put a secret under another key, where it would not be masked.
  const bool has_secrets = ours.secret || theirs.secret;
  return has_secrets || !CheckSyntax(format, *merged.file.value).ok() ? whole : merged;
}

}  // namespace

MergedFile MergeFiles(Format format, const Entry& base, const Entry& ours, const Entry& theirs,
                      MergeSide winner) {
  if (SameValue(&base, &ours) || SameValue(&ours, &theirs)) return {theirs};
  if (SameValue(&base, &theirs)) return {ours};
  MergedFile merged = MergeDifferentFiles(format, base, ours, theirs, winner);
  for (const Entry* stored : {&ours, &theirs}) {
    if (SameValue(&merged.file, stored)) merged.file = *stored;
  }
  return merged;
}

std::string DescribeConflicts(const std::vector<std::string>& conflicts) {
  constexpr size_t kMostShown = 8;
  const auto shown = absl::MakeSpan(conflicts).subspan(0, kMostShown);
  const size_t more = conflicts.size() - shown.size();
  return absl::StrCat(absl::StrJoin(shown, ", "),
                      more == 0 ? "" : absl::StrCat(" and ", more, " more"));
}

}  // namespace serin
