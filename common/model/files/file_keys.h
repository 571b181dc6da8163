#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/content.h"
#include "common/model/files/outline.h"
#include "common/model/files/path_editor.h"

// A YAML or JSON namespace holds either its whole file, under kContentKey, or keys that are laid
// over another's file. Such a key's value is an **excerpt**: a document that has only that key,
// which keeps its type and the mappings that lead to it.
namespace serin {

// The entry under kContentKey, or null.
const Entry* WholeFileIn(const EntryRefs& entries);
// Whether `entries` are keys to lay over a file.
bool AreFileKeys(Format format, const EntryRefs& entries);
Entry FileOfText(std::string text);

// Reads the keys of a file, which may be null for an empty one and must outlive this.
class FileKeys {
 public:
  // Fails, saying why, for a file that is secret as a whole or cannot be read.
  static absl::StatusOr<FileKeys> Of(Format format, const Entry* file);

  // If not, it has paths into one list at most, and is merged by line.
  bool has_keys() const { return real_->has_keys; }
  const Outline::Ref& outline() const { return real_; }
  // With the secrets masked.
  const Outline& shown() const { return *masked_; }

  // For comparing, and for ShownValue. A secret's value is its stamp.
  const Content& keys() const { return stamped_ ? *stamped_ : masked_->keys; }

  // The key of this name as an excerpt, or as a deletion if there is none.
  Entry Excerpt(const std::string& name);
  // Whatever is at a path, as text. `secret` says if it has one, which only `reveals` shows.
  std::optional<Entry> ValueAt(const std::string& path, bool reveals);

 private:
  FileKeys(const Entry* file, const Outline::Ref& real, const Outline::Ref& masked);

  const Entry* file_;
  Outline::Ref real_;
  Outline::Ref masked_;
  std::shared_ptr<const Content> stamped_;
  PathEditor in_real_;
  PathEditor in_masked_;
};

// Compare, with a file's change told by its keys. It stays one change to kContentKey if it has no
// keys, or if none differ, or if more do than a namespace may have.
class KeyDiff {
 public:
  KeyDiff(Format format, const EntryRefs& before, const EntryRefs& after);

  // They last as long as this, and the arguments' entries.
  const std::vector<Change>& changes() const& { return changes_; }
  void changes() && = delete;
  // Whether those are a file's keys, with values as FileKeys gives them.
  bool is_by_key() const { return before_.has_value(); }
  // Whether a file differs, but only in such things as comments.
  bool is_only_layout() const { return is_only_layout_; }
  std::vector<std::string> keys() const;

 private:
  std::optional<FileKeys> before_;
  std::optional<FileKeys> after_;
  std::vector<Change> changes_;
  bool is_only_layout_ = false;
};

}  // namespace serin
