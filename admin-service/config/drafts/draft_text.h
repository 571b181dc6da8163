#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/drafts/draft.h"
#include "admin-service/config/drafts/draft_base.h"

// Imports and exports a draft as the text of a file.
namespace serin::admin {

struct Imported {
  Draft draft;
  std::vector<std::string> warnings;
};

struct ImportOptions {
  // Whether the text is added to the draft, and does not replace it.
  bool merge = false;
  bool whole_file = false;
  std::string file_name;
};

inline constexpr const char* kSameAsParent =
    "the file is the same as the parent's, so the branch does not override it";

// What `draft` becomes with `text`. On a branch, a key that only repeats the parent's value does
// not become an override.
absl::StatusOr<Imported> ImportText(const DraftBase& base, const Draft& draft,
                                    absl::string_view text, const ImportOptions& options);

// A file's keys are shown in the file that they give over `inherited`.
std::string ExportText(Format format, const Draft& draft, const Content& inherited = {});

}  // namespace serin::admin
