#pragma once

#include <string>

#include "admin-service/config/drafts/draft.h"
#include "common/model/files/secret_paths.h"

namespace serin::admin {

// What a draft is laid over, and all else that editing a YAML or JSON draft depends on.
struct DraftBase {
  Format format() const { return marks.format(); }
  // Whether the draft is, or would become, keys over another's file.
  bool HoldsKeys(const Draft& draft) const;
  // The file that the draft gives, without the public namespace and with it. One entry or none.
  Content OwnFile(const Draft& draft) const;
  Content ServedFile(const Draft& draft) const;

  // Finishes a file that was written in the place of `before`, which may be null: puts secrets back
  // where it has their placeholders, and stamps those that were written.
  absl::Status SettleSecrets(const Entry* before, Entry& file) const;

  SecretMarks marks{Format::kProperties, {}};
  bool is_branch = false;
  bool is_override = false;
  // A branch's parent's current release.
  Content inherited;
  // For YAML and JSON, what an override's clients get from the public namespace.
  Content from_public;
  std::string writer;
  // Only looked up if there are marks.
  bool writer_may_reveal = false;
};

}  // namespace serin::admin
