#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/content.h"
#include "common/model/format.h"
#include "serin/v1/drafts.pb.h"

// Drafts, and the rules for changing them. Nothing here touches the database.
namespace serin::admin {

// One key of a draft. `preamble` is the text above it that is not its comment, such as a heading.
struct Item {
  Entry entry;
  std::string comment;
  std::string preamble;
  v1::ValueType type = v1::VALUE_TYPE_UNSPECIFIED;
  // Orders the stored rows. Only the store uses it.
  int64_t place = 0;
};

struct Draft {
  EntryRefs entries() const;

  std::vector<Item> items;
  std::string trailer;
};

// Applies the edits in order. For a branch's draft, `parent` is its parent's current release;
// otherwise it is null.
absl::StatusOr<Draft> ApplyEdits(Draft draft,
                                 const google::protobuf::RepeatedPtrField<v1::Edit>& edits,
                                 const Content* parent);

// Warnings about edits that are allowed, but are usually mistakes.
std::vector<std::string> WarningsAbout(const google::protobuf::RepeatedPtrField<v1::Edit>& edits);

// `draft` with exactly these entries. The keys that it has keep their places and comments.
Draft WithEntries(Draft draft, const EntryRefs& entries);

// `draft` with `items` set in it: existing keys in place, and new ones after them.
Draft MergeItems(Draft draft, const std::vector<Item>& items);

// Whether they have the same keys in the same order, with the same values, comments and types.
bool SameText(const Draft& a, const Draft& b);

struct RebasedKeys {
  Draft draft;
  // Keys that changed, but for which the draft has an edit of its own.
  std::vector<std::string> kept_edits;
};

// Rebase and Promoted (rebase.h), with each entry as one value.
RebasedKeys RebaseKeys(const Draft& draft, const Draft& before, const Draft& after);
Draft PromotedKeys(Draft parent, const Draft& branch);

// The one check that every written draft passes: limits and, for a file, its syntax. Returns
// warnings about XML.
absl::StatusOr<std::vector<std::string>> CheckDraft(const Draft& draft, Format format);

// Checks the limits, and that XML or text has its one key.
absl::Status CheckDraftSize(const Draft& draft, Format format);

// The bytes of these entries that count towards a namespace's size limit, without comments.
size_t CountedBytes(const EntryRefs& entries, Format format);

// Tells a YAML or JSON file's change by its keys, as KeyDiff does.
v1::KeyChanges KeysOf(Format format, const EntryRefs& before, const EntryRefs& after);

}  // namespace serin::admin
