#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

#include "common/model/formats/tree.h"

namespace serin {

// Puts `text` in the place of a span, which may be empty.
struct Splice {
  Span span;
  std::string text;
};

// Those at one offset go in the order given. Unset if two overlap.
std::optional<std::string> Spliced(absl::string_view text, std::vector<Splice> splices);

// How the first line of `text` ends, or LF.
absl::string_view LineEndOf(absl::string_view text);

}  // namespace serin
