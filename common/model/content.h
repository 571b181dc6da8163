#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

namespace serin {

// The secret scalars of a text, by their paths. Each has a random stamp, which it keeps for as long
// as nobody writes it. Secrets are compared by their stamps, so that no comparison confirms a
// guess.
using SecretPaths = absl::btree_map<std::string, std::string>;

// A key and its value, in a draft or a release.
struct Entry {
  bool is_wholly_secret() const { return secret && secret_paths.empty(); }

  std::string key;
  // Unset on a branch that takes the key away from its clients.
  std::optional<std::string> value;
  // Its row in the table of values, or 0 until it is stored.
  int64_t id = 0;
  // On a branch, the parent's release number when the branch began to override the key.
  int64_t base_release = 0;
  // Whether it is stored encrypted, and so must not be shown.
  bool secret = false;
  // For a YAML or JSON text that is secret only in part.
  SecretPaths secret_paths;
};

// Entries in their author's order, each key once.
using Content = std::vector<Entry>;

// Ordered entries that point into Contents, which must outlive them. Merging then copies no value.
using EntryRefs = std::vector<const Entry*>;

EntryRefs RefsTo(const Content& content);
EntryRefs RefsTo(Content&&) = delete;
Content CopyOf(const EntryRefs& entries);

// Finds entries by key.
class EntryIndex {
 public:
  explicit EntryIndex(const EntryRefs& entries);
  // Null if there is none.
  const Entry* Find(absl::string_view key) const;

 private:
  absl::flat_hash_map<absl::string_view, const Entry*> entries_;
};

// Whether both are absent, both deletions, or both the same text. A secret is the same only as its
// own stored row, and a text that is secret in part only as one with the same stamps.
bool SameValue(const Entry* a, const Entry* b);

// `base` with `over` laid on it: changed keys stay in place, new ones follow, deleted ones go.
EntryRefs Overlay(const EntryRefs& base, const EntryRefs& over);

struct Change {
  const std::string& key() const { return (after != nullptr ? after : before)->key; }

  const Entry* before;  // Null for an added key.
  const Entry* after;   // Null for a removed key.
};

// The keys whose values differ: in the order of `after`, and then those it lacks.
std::vector<Change> Compare(const EntryRefs& before, const EntryRefs& after);

}  // namespace serin
