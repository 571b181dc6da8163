#pragma once

#include <string>

#include "admin-service/config/drafts/draft_base.h"
#include "admin-service/config/drafts/draft_text.h"

namespace serin::admin {

// ImportText for YAML and JSON. A branch keeps the keys that differ from its parent's, and an
// override all keys, unless the draft holds a whole file already.
absl::StatusOr<Imported> ImportFile(const DraftBase& base, const Draft& draft, std::string text,
                                    const ImportOptions& options);

// Turns the whole file in a branch's or an override's draft into keys. `made_over` is the parent's
// release from when a branch took the file, so that the parent's later changes are not undone.
absl::StatusOr<Imported> SplitFile(const DraftBase& base, const Draft& draft,
                                   const Content& made_over);

}  // namespace serin::admin
