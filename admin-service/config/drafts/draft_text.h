#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/drafts/draft.h"

// Imports and exports a draft as the text of a file.
namespace serin::admin {

struct Imported {
  Draft draft;
  std::vector<std::string> warnings;
};

// What `draft` becomes when `text` replaces it or, with `merge`, is added to it. `inherited` is
// what a branch is laid over: a key that only repeats its value there does not become an override.
absl::StatusOr<Imported> ImportText(const Draft& draft, Format format, absl::string_view text,
                                    bool merge, const Content& inherited);

std::string ExportText(const Draft& draft, Format format);

}  // namespace serin::admin
